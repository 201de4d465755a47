#include "record/stacks/modules.h"

#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Module {
    struct Module *next;
    uintptr_t bias, start, end; /* an empty range while it is not loaded */
    const ImageModule *record;
} Module;

typedef struct {
    uintptr_t address;
    Module module;
    char path[PATH_MAX], build_id[IMAGE_NAME_BYTES];
} Search;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Module *modules;

static void read_build_id(const char *notes, size_t bytes, size_t alignment, char *hex) {
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= bytes;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t body = (at + sizeof *note + note->n_namesz + alignment - 1) & -alignment;
        at = (body + note->n_descsz + alignment - 1) & -alignment;
        if (at > bytes || note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof "GNU" ||
            2 * note->n_descsz >= IMAGE_NAME_BYTES)
            continue;
        for (size_t i = 0; i < note->n_descsz; i++)
            snprintf(hex + 2 * i, 3, "%02x", (unsigned char)notes[body + i]);
    }
}

static int describe_if_holding(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Search *search = context;
    const ElfW(Phdr) *first = object->dlpi_phdr, *last = first + object->dlpi_phnum;
    for (const ElfW(Phdr) *segment = first; segment < last; segment++) {
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz)
            search->module = (Module){NULL, object->dlpi_addr, start, start + segment->p_memsz, 0};
    }
    if (!search->module.end)
        return 0;
    for (const ElfW(Phdr) *segment = first; segment < last; segment++)
        if (segment->p_type == PT_NOTE)
            read_build_id((const char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz,
                          segment->p_align == 8 ? 8 : 4, search->build_id);
    snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

/* The loader knows the program by no name, and some libraries by a relative one. */
static void make_path_absolute(Search *search) {
    FILE *maps = search->path[0] == '/' ? NULL : fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    char line[PATH_MAX + 128];
    while (fgets(line, sizeof line, maps)) {
        char *rest, *path = strchr(line, '/');
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        if (path && search->address >= start && search->address < end) {
            snprintf(search->path, sizeof search->path, "%.*s", (int)strcspn(path, "\n"), path);
            break;
        }
    }
    fclose(maps);
}

static bool describe(Search *search) {
    if (!dl_iterate_phdr(describe_if_holding, search))
        return false;
    make_path_absolute(search);
    return true;
}

static bool is_same_file(const Module *module, const Search *search) {
    return !strcmp(module->record->path, search->path) &&
           !strcmp(module->record->build_id, search->build_id);
}

static Module *find_loaded(uintptr_t address) {
    for (Module *module = modules; module; module = module->next)
        if (address >= module->start && address < module->end)
            return module;
    return NULL;
}

static Module *add(const Search *search) {
    Module *module = modules;
    while (module && (module->end || !is_same_file(module, search)))
        module = module->next;
    if (!module) {
        ImageModule head = {0};
        memcpy(head.build_id, search->build_id, sizeof head.build_id);
        const ImageModule *record = store_add_text(
            RECORD_MODULE, &head, offsetof(ImageModule, path), search->path, ESSENTIAL);
        module = record ? malloc(sizeof *module) : NULL;
        if (!module)
            return NULL;
        *module = (Module){.next = modules, .record = record};
        modules = module;
    }
    module->bias = search->module.bias;
    module->start = search->module.start;
    module->end = search->module.end;
    return module;
}

ImageFrame modules_locate(uintptr_t address) {
    /* A return address can lie just past the end of its module's code. */
    uintptr_t call = address - 1;
    pthread_mutex_lock(&lock);
    Module *module = find_loaded(call);
    if (!module) {
        Search search = {.address = call};
        module = describe(&search) ? add(&search) : NULL;
    }
    ImageFrame frame = {.offset = module ? address - module->bias : address,
                        .module = module ? ref_of(module->record) : 0};
    pthread_mutex_unlock(&lock);
    return frame;
}

bool modules_drop_unloaded(void) {
    bool dropped = false;
    pthread_mutex_lock(&lock);
    for (Module *module = modules; module; module = module->next) {
        Search search = {.address = module->start};
        if (module->end &&
            !(dl_iterate_phdr(describe_if_holding, &search) && search.module.bias == module->bias &&
              !strcmp(search.build_id, module->record->build_id))) {
            module->start = module->end = 0;
            dropped = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return dropped;
}
