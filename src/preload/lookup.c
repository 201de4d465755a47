#include "preload/lookup.h"

#include "base/log.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>

Dlsym *real_dlsym(void) {
    static Dlsym *real;
    if (!real)
        real = (Dlsym *)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return real;
}

Dlsym *next_dlsym(void) {
    static Dlsym *next;
    if (!next)
        next = (Dlsym *)real_dlsym()(RTLD_NEXT, "dlsym");
    return next;
}

void *lookup_next(const char *name) {
    void *found = real_dlsym()(RTLD_NEXT, name);
    /* The program must not find our failures in dlerror(). */
    if (!found)
        dlerror();
    return found;
}

static int copy_unloads(struct dl_phdr_info *object, size_t size, void *count) {
    (void)size;
    *(uint64_t *)count = object->dlpi_subs;
    return 1;
}

uint64_t lookup_unloads(void) {
    uint64_t count = 0;
    dl_iterate_phdr(copy_unloads, &count);
    return count;
}

typedef struct {
    size_t skip;
    char path[PATH_MAX];
} Nth;

static int copy_nth_name(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Nth *nth = context;
    if (nth->skip--)
        return 0;
    JOIN(nth->path, object->dlpi_name);
    return 1;
}

void lookup_release(void *handle) { ((int (*)(void *))lookup_next("dlclose"))(handle); }

void *lookup_library(const char *name) {
    /* dlopen() may not be called while the loader's list is being walked. */
    Nth nth;
    for (size_t i = 1; nth.skip = i, dl_iterate_phdr(copy_nth_name, &nth); i++) {
        void *handle = nth.path[0] ? dlopen(nth.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        void *found = handle ? real_dlsym()(handle, name) : NULL;
        if (found && !same_object(found, (void *)lookup_library))
            return handle;
        if (handle)
            lookup_release(handle);
    }
    dlerror();
    return NULL;
}

void *lookup_anywhere(const char *name) {
    void *found = lookup_next(name), *library = found ? NULL : lookup_library(name);
    return library ? real_dlsym()(library, name) : found;
}

typedef struct {
    const void *address;
    Extent segment;
    const char *path;
} Holder;

static int find_holder(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Holder *holder = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        Extent segment = {object->dlpi_addr + header->p_vaddr, header->p_memsz};
        if (header->p_type == PT_LOAD && extent_holds(segment, holder->address)) {
            *holder = (Holder){holder->address, segment, object->dlpi_name};
            return 1;
        }
    }
    return 0;
}

static Holder holder_of(const void *address) {
    Holder holder = {.address = address, .path = ""};
    dl_iterate_phdr(find_holder, &holder);
    return holder;
}

/* dladdr() would go through all the symbols of both. */
bool same_object(const void *address, const void *other) {
    Holder first = holder_of(address), second = holder_of(other);
    return first.segment.bytes && second.segment.bytes && first.path == second.path;
}

Extent segment_around(const void *address) { return holder_of(address).segment; }

void *lookup_from(const void *address, const char *name) {
    const char *path = holder_of(address).path;
    void *handle = path[0] ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *found = handle ? real_dlsym()(handle, name) : NULL;
    if (handle)
        lookup_release(handle);
    dlerror();
    return found && !same_object(found, (void *)lookup_from) ? found : NULL;
}
