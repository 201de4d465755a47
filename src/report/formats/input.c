#include "report/formats/input.h"

#include "base/containers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

enum { SPOOL_MEMORY = 16 << 20 };

/* A copy of what a pipe has given. It starts in memory and goes on in a nameless file. A failure to
 * keep it matters only at a rewind. */
typedef struct {
    VEC(char) memory;
    bool keep_all;
    int file; /* -1 until needed */
    int error;
    size_t bytes, position;
} Spool;

struct Input {
    gzFile source;
    bool seekable;
    Spool spool;
    char *error;
};

Input *input_new(int descriptor, bool keep_all) {
    Input *input = allocate(1, sizeof *input);
    input->seekable = lseek(descriptor, 0, SEEK_CUR) >= 0;
    input->spool = (Spool){.keep_all = keep_all, .file = -1};
    input->source = gzdopen(descriptor, "rb");
    if (!input->source)
        out_of_memory();
    gzbuffer(input->source, 1 << 16);
    return input;
}

void input_free(Input *input) {
    gzclose(input->source);
    if (input->spool.file >= 0)
        close(input->spool.file);
    free(input->spool.memory.items);
    free(input->error);
    free(input);
}

static ssize_t fail(Input *input, const char *what, const char *why) {
    free(input->error);
    input->error = format_text("%s: %s", what, why);
    return -1;
}

static int open_nameless_file(void) {
    const char *directory = getenv("TMPDIR");
    char *path = format_text("%s/mpiprof.XXXXXX", directory && *directory ? directory : "/tmp");
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    free(path);
    return file;
}

/* Returns 0 or an errno. */
static int append_to_file(Spool *spool, const char *data, size_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && spool->bytes + bytes > limit.rlim_cur)
        return EFBIG;
    if (spool->file < 0 && (spool->file = open_nameless_file()) < 0)
        return errno;
    ssize_t written = write(spool->file, data, bytes);
    if (written < 0)
        return errno;
    return (size_t)written == bytes ? 0 : ENOSPC;
}

static void spool_append(Spool *spool, const char *data, size_t bytes) {
    if (spool->bytes < SPOOL_MEMORY) {
        VEC_GROW(spool->memory, spool->bytes + bytes);
        memcpy(spool->memory.items + spool->bytes, data, bytes);
    } else if (!spool->error) {
        spool->error = spool->keep_all ? append_to_file(spool, data, bytes) : ESPIPE;
    }
    spool->position = spool->bytes += bytes;
}

static ssize_t read_again(Input *input, void *buffer, size_t size) {
    Spool *spool = &input->spool;
    ssize_t got;
    if (spool->position < spool->memory.count) {
        size_t left = spool->memory.count - spool->position;
        got = (ssize_t)(size < left ? size : left);
        memcpy(buffer, spool->memory.items + spool->position, (size_t)got);
    } else {
        got = pread(spool->file, buffer, size, (off_t)(spool->position - spool->memory.count));
    }
    if (got < 0)
        return fail(input, "cannot read it again", strerror(errno));
    spool->position += (size_t)got;
    return got;
}

ssize_t input_read(Input *input, void *buffer, size_t size) {
    if (input->spool.position < input->spool.bytes)
        return read_again(input, buffer, size);
    int got = gzread(input->source, buffer, (unsigned)size), status;
    gzerror(input->source, &status);
    if (got > 0 && !input->seekable)
        spool_append(&input->spool, buffer, (size_t)got);
    if (got > 0 || status == Z_OK)
        return got;
    if (status == Z_ERRNO)
        return fail(input, "cannot read it", strerror(errno));
    return fail(input, "cannot unzip it",
                status == Z_BUF_ERROR ? "the file is truncated" : "the file is damaged");
}

bool input_rewind(Input *input) {
    if (input->spool.error)
        return fail(input, "cannot keep a copy of it in TMPDIR", strerror(input->spool.error)) >= 0;
    input->spool.position = 0;
    if (input->seekable && gzrewind(input->source) != 0)
        return fail(input, "cannot read it again", strerror(errno)) >= 0;
    return true;
}

const char *input_error(const Input *input) { return input->error; }
