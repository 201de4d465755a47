#include "record/files/mapped.h"

#include "base/log.h"
#include "base/mappings.h"
#include "record/files/in_use.h"

/* By the kernel's function in which it sleeps. */
static bool waits_for_page(pid_t thread) {
    static const char *const words[] = {"folio", "_page",        "filemap",
                                        "fuse",  "request_wait", "cl_sync_io"};
    char function[64];
    task_read(thread, "wchan", function, sizeof function);
    for (size_t i = 0; i < LENGTH(words); i++)
        if (strstr(function, words[i]))
            return true;
    return false;
}

typedef struct {
    char *only; /* the first file of data */
    bool has_several;
    char latest[PATH_MAX];
    bool latest_is_code;
} Search;

static void finish_file(Search *search) {
    if (!search->latest[0] || search->latest_is_code || is_system_file(search->latest))
        return;
    search->has_several |= search->only[0] && strcmp(search->only, search->latest) != 0;
    memcpy(search->only, search->latest, strlen(search->latest) + 1);
}

/* The mappings of a program or library lie side by side. */
static bool visit(void *context, const Mapping *mapping) {
    Search *search = context;
    if (strcmp(mapping->path, search->latest) != 0) {
        finish_file(search);
        JOIN(search->latest, mapping->path);
        search->latest_is_code = false;
    }
    search->latest_is_code |= mapping->is_code;
    return !search->has_several;
}

bool waits_for_mapped_file(pid_t thread, char path[PATH_MAX]) {
    if (!waits_for_page(thread))
        return false;
    path[0] = '\0';
    Search search = {.only = path};
    mappings_visit(visit, &search);
    finish_file(&search);
    if (search.has_several)
        join(path, PATH_MAX, (const char *const[]){"(mapped files)", NULL});
    return path[0];
}
