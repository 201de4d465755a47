/* A page that the build has put together from the files in page/: see make/html.mk. */
#ifndef MPIPROF_EMBEDDING_H
#define MPIPROF_EMBEDDING_H

#include "report/views/print/json.h"

#include <string.h>

#define EMBED_PAGE(name, path)                                                                     \
    __asm__(".pushsection .rodata." #name ", \"a\"\n"                                              \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection\n");                                                                      \
    extern const char name[] __attribute__((visibility("hidden")))

#define DATA_MARK "@DATA@"

/* Writes it up to its data, and opens that object. */
static inline Json start_page(const char *page, FILE *out) {
    fwrite(page, 1, (size_t)(strstr(page, DATA_MARK) - page), out);
    Json json = {out, .is_packed = true};
    json_open(&json, NULL, '{');
    return json;
}

static inline void end_page(const char *page, Json *json) {
    json_close(json, '}');
    fputs(strstr(page, DATA_MARK) + strlen(DATA_MARK), json->out);
}

#endif
