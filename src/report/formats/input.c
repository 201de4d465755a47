#include "report/formats/input.h"

#include "base/containers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct Input {
    gzFile source;
    bool was_rewound;
    VEC(char) start; /* all that was read before that */
    size_t unread;   /* of `start` */
    char *error;
};

Input *input_new(int descriptor) {
    Input *input = allocate(1, sizeof *input);
    input->source = gzdopen(descriptor, "rb");
    if (!input->source)
        out_of_memory();
    gzbuffer(input->source, 1 << 16);
    return input;
}

void input_free(Input *input) {
    gzclose(input->source);
    free(input->start.items);
    free(input->error);
    free(input);
}

static ssize_t fail(Input *input, const char *what, const char *why) {
    free(input->error);
    input->error = format_text("%s: %s", what, why);
    return -1;
}

ssize_t input_read(Input *input, void *buffer, size_t size) {
    if (input->unread) {
        size = size < input->unread ? size : input->unread;
        memcpy(buffer, input->start.items + input->start.count - input->unread, size);
        input->unread -= size;
        return (ssize_t)size;
    }
    int got = gzread(input->source, buffer, (unsigned)size), status;
    gzerror(input->source, &status);
    if (got > 0 && !input->was_rewound) {
        VEC_GROW(input->start, input->start.count + (size_t)got);
        memcpy(input->start.items + input->start.count - got, buffer, (size_t)got);
    }
    if (got > 0 || status == Z_OK)
        return got;
    if (status == Z_ERRNO)
        return fail(input, "cannot read it", strerror(errno));
    return fail(input, "cannot unzip it",
                status == Z_BUF_ERROR ? "the file is truncated" : "the file is damaged");
}

bool input_rewind(Input *input) {
    if (input->was_rewound && gzrewind(input->source) != 0)
        return fail(input, "cannot read it again", strerror(errno)) >= 0;
    input->unread = input->was_rewound ? 0 : input->start.count;
    input->was_rewound = true;
    return true;
}

const char *input_error(const Input *input) { return input->error; }
