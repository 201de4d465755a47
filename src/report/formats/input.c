#include "report/formats/input.h"

#include "base/containers.h"
#include "report/formats/conveyor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { BLOCK_BYTES = 256 << 10 };

typedef struct {
    ssize_t bytes; /* as input_read() gives it */
    char data[BLOCK_BYTES];
} Block;

struct Input {
    gzFile source;
    bool was_rewound;
    VEC(char) start;        /* all that was read before that */
    const char *next, *end; /* of what is left of `start`, or of a block */
    Block *blocks;          /* of a large file, which another thread unzips from then on */
    Conveyor *conveyor;
    bool has_failed;
    char *error;
};

Input *input_new(int descriptor) {
    Input *input = allocate(1, sizeof *input);
    if (file_bytes(descriptor) > LARGE_FILE_BYTES)
        input->blocks = allocate(CONVEYOR_SLOTS, sizeof(Block));
    input->source = gzdopen(descriptor, "rb");
    if (!input->source)
        out_of_memory();
    gzbuffer(input->source, 1 << 16);
    return input;
}

void input_free(Input *input) {
    conveyor_stop(input->conveyor);
    gzclose(input->source);
    free(input->start.items);
    free(input->blocks);
    free(input->error);
    free(input);
}

uint64_t file_bytes(int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) ? (uint64_t)file.st_size : 0;
}

static ssize_t fail(Input *input, const char *what, const char *why) {
    free(input->error);
    input->error = format_text("%s: %s", what, why);
    return -1;
}

static ssize_t unzip(Input *input, void *buffer, size_t size) {
    int got = gzread(input->source, buffer, (unsigned)size), status;
    gzerror(input->source, &status);
    if (got > 0 || status == Z_OK)
        return got;
    if (status == Z_ERRNO)
        return fail(input, "cannot read it", strerror(errno));
    return fail(input, "cannot unzip it",
                status == Z_BUF_ERROR ? "the file is truncated" : "the file is damaged");
}

static void unzip_ahead(Conveyor *conveyor, void *context) {
    Input *input = context;
    ssize_t got = 1;
    for (int slot; got > 0 && (slot = conveyor_free_slot(conveyor)) != NO_SLOT;) {
        got = input->blocks[slot].bytes = unzip(input, input->blocks[slot].data, BLOCK_BYTES);
        conveyor_pass_on(conveyor);
    }
}

static void take_block(Input *input) {
    if (!input->conveyor)
        input->conveyor = conveyor_start(unzip_ahead, input);
    int slot = conveyor_next(input->conveyor);
    const Block *block = slot == NO_SLOT ? NULL : &input->blocks[slot];
    input->has_failed |= block && block->bytes < 0;
    if (block && block->bytes > 0) {
        input->next = block->data;
        input->end = block->data + block->bytes;
    }
}

static ssize_t read_directly(Input *input, void *buffer, size_t size) {
    ssize_t got = unzip(input, buffer, size);
    if (got > 0 && !input->was_rewound) {
        VEC_GROW(input->start, input->start.count + (size_t)got);
        memcpy(input->start.items + input->start.count - got, buffer, (size_t)got);
    }
    return got;
}

ssize_t input_read(Input *input, void *buffer, size_t size) {
    if (input->next == input->end && !(input->blocks && input->was_rewound))
        return read_directly(input, buffer, size);
    if (input->next == input->end)
        take_block(input);
    if (input->next == input->end)
        return input->has_failed ? -1 : 0;
    size = size < (size_t)(input->end - input->next) ? size : (size_t)(input->end - input->next);
    memcpy(buffer, input->next, size);
    input->next += size;
    return (ssize_t)size;
}

bool input_rewind(Input *input) {
    conveyor_stop(input->conveyor);
    input->conveyor = NULL;
    input->has_failed = false;
    if (input->was_rewound && gzrewind(input->source) != 0)
        return fail(input, "cannot read it again", strerror(errno)) >= 0;
    input->next = input->end = input->start.items;
    if (!input->was_rewound && input->start.count)
        input->end += input->start.count;
    input->was_rewound = true;
    return true;
}

const char *input_error(const Input *input) { return input->error; }
