#include "report/formats/image/spool.h"

#include "report/formats/image/merge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES_IN_MEMORY = 32 << 20 };

typedef struct {
    size_t offset, bytes;
} Extent;

struct Spool {
    VEC(Extent) of_rank;
    FILE *file;
    size_t file_bytes;
    Bytes tail; /* what follows the file */
};

static const char *temporary_directory(void) {
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

static bool fail_on_file(Profile *profile) {
    return profile_fail(profile, "cannot keep a temporary file in %s (TMPDIR moves it): %s",
                        temporary_directory(), strerror(errno));
}

static FILE *create_file(void) {
    char *path = format_text("%s/mpiprof.XXXXXX", temporary_directory());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

bool spool_add(Profile *profile, Spool *spool, const RankDetail *detail) {
    size_t start = spool->tail.count;
    rank_detail_pack(detail, &spool->tail);
    VEC_GROW(spool->of_rank, (size_t)detail->rank + 1);
    spool->of_rank.items[detail->rank] =
        (Extent){spool->file_bytes + start, spool->tail.count - start};
    if (spool->tail.count < MOST_BYTES_IN_MEMORY)
        return true;
    if ((!spool->file && !(spool->file = create_file())) ||
        fwrite(spool->tail.items, spool->tail.count, 1, spool->file) != 1 || fflush(spool->file))
        return fail_on_file(profile);
    spool->file_bytes += spool->tail.count;
    spool->tail.count = 0;
    return true;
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

static bool scan_spool(Profile *profile, void *state, RankVisitor *visit, void *context) {
    const Spool *spool = state;
    bool is_partial = profile_is_partial(profile), is_read = true;
    Bytes buffer = {0};
    RankDetail detail = {0};
    VEC_EACH (extent, spool->of_rank) {
        if (!extent->bytes)
            continue;
        is_read = load(spool, *extent, &buffer, &detail) || fail_on_file(profile);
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
    if (spool->file)
        fclose(spool->file);
    free(spool->of_rank.items);
    free(spool->tail.items);
    free(spool);
}

Spool *spool_attach(Profile *profile) {
    Spool *spool = allocate(1, sizeof *spool);
    profile->source = (DetailSource){scan_spool, close_spool, spool};
    return spool;
}
