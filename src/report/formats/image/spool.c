#include "report/formats/image/spool.h"

#include "report/formats/image/merge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_BYTES_IN_MEMORY = 32 << 20 };

typedef struct {
    size_t offset, bytes;
} Extent;

struct Spool {
    VEC(Extent) of_rank;
    FILE *file;
    size_t file_bytes;
    Bytes tail;         /* what follows the file */
    int error;          /* why the file failed */
    DetailSource first; /* until it has been kept */
};

static const char *temporary_directory(void) {
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

static bool fail_on_file(Profile *profile, int error) {
    return profile_fail(profile, "cannot keep a temporary file in %s (TMPDIR moves it): %s",
                        temporary_directory(), strerror(error));
}

static FILE *create_file(void) {
    char *path = format_text("%s/mpiprof.XXXXXX", temporary_directory());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

/* Returns 0 or an errno. */
static int write_tail(Spool *spool) {
    struct rlimit limit;
    size_t bytes = spool->tail.count;
    spool->file_bytes += bytes;
    spool->tail.count = 0;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && spool->file_bytes > limit.rlim_cur)
        return EFBIG;
    if ((!spool->file && !(spool->file = create_file())) ||
        fwrite(spool->tail.items, bytes, 1, spool->file) != 1 || fflush(spool->file))
        return errno;
    return 0;
}

bool spool_add(Profile *profile, Spool *spool, const RankDetail *detail) {
    if (spool->error)
        return false;
    size_t start = spool->tail.count;
    rank_detail_pack(detail, &spool->tail);
    VEC_GROW(spool->of_rank, (size_t)detail->rank + 1);
    spool->of_rank.items[detail->rank] =
        (Extent){spool->file_bytes + start, spool->tail.count - start};
    if (spool->tail.count >= MOST_BYTES_IN_MEMORY)
        spool->error = write_tail(spool);
    return !spool->error || fail_on_file(profile, spool->error);
}

static bool load(const Spool *spool, Extent extent, Bytes *buffer, RankDetail *detail) {
    if (extent.offset >= spool->file_bytes) {
        char *start = spool->tail.items + (extent.offset - spool->file_bytes);
        rank_detail_unpack(detail, &(Bytes){start, extent.bytes, extent.bytes});
        return true;
    }
    VEC_GROW(*buffer, extent.bytes);
    if (fseeko(spool->file, (off_t)extent.offset, SEEK_SET) != 0 ||
        fread(buffer->items, extent.bytes, 1, spool->file) != 1)
        return false;
    rank_detail_unpack(detail, buffer);
    return true;
}

typedef struct {
    Profile *profile;
    Spool *spool;
    RankVisitor *visit;
    void *context;
} FirstScan;

/* A failure to keep the rank matters only if there is another scan. */
static void keep_and_visit(void *context, RankDetail *detail) {
    FirstScan *scan = context;
    spool_add(scan->profile, scan->spool, detail);
    scan->visit(scan->context, detail);
}

static bool scan_spool(Profile *profile, void *state, RankVisitor *visit, void *context) {
    Spool *spool = state;
    DetailSource first = spool->first;
    if (first.scan && !profile->will_rescan)
        return first.scan(profile, first.state, visit, context);
    spool->first.scan = NULL;
    if (first.scan)
        return first.scan(profile, first.state, keep_and_visit,
                          &(FirstScan){profile, spool, visit, context});
    if (spool->error)
        return fail_on_file(profile, spool->error);
    bool is_partial = profile_is_partial(profile), is_read = true;
    Bytes buffer = {0};
    RankDetail detail = {0};
    VEC_EACH (extent, spool->of_rank) {
        if (!extent->bytes)
            continue;
        is_read = load(spool, *extent, &buffer, &detail) || fail_on_file(profile, errno);
        if (!is_read)
            break;
        if (!is_partial)
            detail.positions.count = detail.pending.count = detail.collectives.count = 0;
        visit(context, &detail);
    }
    rank_detail_free(&detail);
    free(buffer.items);
    return is_read;
}

static void close_spool(void *state) {
    Spool *spool = state;
    if (spool->first.close)
        spool->first.close(spool->first.state);
    if (spool->file)
        fclose(spool->file);
    free(spool->of_rank.items);
    free(spool->tail.items);
    free(spool);
}

Spool *spool_attach(Profile *profile) {
    Spool *spool = allocate(1, sizeof *spool);
    spool->first = profile->source;
    profile->source = (DetailSource){scan_spool, close_spool, spool};
    return spool;
}
