#include "record/regions/early.h"

#include <stdlib.h>
#include <string.h>

typedef struct Early {
    struct Early *outer;
    RegionName name;
    bool suspended;
    char text[];
} Early;

static _Thread_local Early *innermost;
static _Thread_local size_t depth;
static bool closed;

void early_begin(const RegionName *name) {
    if (__atomic_load_n(&closed, __ATOMIC_RELAXED) || depth == DEEPEST_REGION)
        return;
    KEEP_ERRNO;
    Early *added = malloc(sizeof *added + name->length);
    if (!added)
        return;
    *added = (Early){innermost, {added->text, name->length, name->hash}, false};
    memcpy(added->text, name->text, name->length);
    innermost = added;
    depth++;
}

static Early **link_to(const RegionName *name) {
    Early **link = &innermost;
    while (*link && (*link)->name.hash != name->hash)
        link = &(*link)->outer;
    return link;
}

void early_end(const RegionName *name) {
    Early **link = link_to(name), *ended = *link;
    if (!ended)
        return;
    KEEP_ERRNO;
    *link = ended->outer;
    depth--;
    free(ended);
}

void early_suspend(const RegionName *name, bool suspended) {
    Early *found = *link_to(name);
    if (found)
        found->suspended = suspended;
}

void early_rename(const RegionName *name, const char *text) {
    Early *found = *link_to(name);
    if (found)
        strncpy(found->text, text, found->name.length);
}

bool early_close(void) {
    __atomic_store_n(&closed, true, __ATOMIC_RELAXED);
    return innermost;
}

void early_hand_over(void (*begin)(const RegionName *name, bool suspended)) {
    Early *open[DEEPEST_REGION];
    size_t count = 0;
    for (; innermost; innermost = innermost->outer)
        open[count++] = innermost;
    while (count--) {
        begin(&open[count]->name, open[count]->suspended);
        free(open[count]);
    }
}
