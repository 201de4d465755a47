#include "report/formats/compressor.h"

#include "base/containers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    __typeof__(deflateInit2_) *start;
    __typeof__(deflate) *run;
    __typeof__(deflateEnd) *end;
} zlib;

static bool load(void) {
    void *library = dlmopen(LM_ID_NEWLM, "libz.so.1", RTLD_NOW | RTLD_LOCAL);
    return library && (zlib.start = dlsym(library, "deflateInit2_")) &&
           (zlib.run = dlsym(library, "deflate")) && (zlib.end = dlsym(library, "deflateEnd"));
}

const char *compressor_trouble(void) {
    static char trouble[256];
    if (!zlib.end && !*trouble && !load())
        snprintf(trouble, sizeof trouble, "%s", dlerror());
    return zlib.end ? NULL : trouble;
}

/* The namespace has a second C library, whose heap is best left unused. */
static void *take_memory(void *unused, uInt count, uInt bytes) {
    (void)unused;
    return calloc(count, bytes);
}

static void return_memory(void *unused, void *memory) {
    (void)unused;
    free(memory);
}

z_stream *compressor_new(int level, int strategy) {
    enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    z_stream *member = allocate(1, sizeof *member);
    *member = (z_stream){.zalloc = take_memory, .zfree = return_memory};
    if (compressor_trouble() || zlib.start(member, level, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                                           strategy, ZLIB_VERSION, sizeof *member) != Z_OK) {
        free(member);
        out_of_memory();
    }
    return member;
}

void compressor_run(z_stream *member, int flush) { zlib.run(member, flush); }

void compressor_free(z_stream *member) {
    if (member)
        zlib.end(member);
    free(member);
}
