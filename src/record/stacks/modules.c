#include "record/stacks/modules.h"

#include "base/containers.h"
#include "base/libraries.h"
#include "base/mappings.h"
#include "record/store.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static LoadedModule *modules;
static const struct link_map *last_permanent;
static LoadedModule no_module = {.loaded = true};

static LoadedModule *keep(const LoadedModule *module) {
    LoadedModule *kept = store_allocate_lasting(sizeof *kept, ESSENTIAL);
    if (kept) {
        *kept = *module;
        kept->loaded = true;
        kept->next = modules;
        modules = kept;
    }
    return kept;
}

/* The loader lists the program, the preloads, and then the libraries that those need, in the order
 * of first mention. Its own entry is among them. What follows them came by dlopen(). */
static const struct link_map *find_last_permanent(void) {
    const struct link_map *last = _r_debug.r_map;
    for (const struct link_map *each = last; each; each = each->l_next)
        if (each->l_addr == _r_debug.r_ldbase)
            last = each;
    for (const struct link_map *each = _r_debug.r_map; each != last->l_next; each = each->l_next) {
        const char *names = object_table(each->l_addr, each->l_ld, DT_STRTAB);
        for (const ElfW(Dyn) *entry = each->l_ld; names && entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == DT_NEEDED && last->l_next &&
                !strcmp(basename(names + entry->d_un.d_val), basename(last->l_next->l_name)))
                last = last->l_next;
    }
    return last;
}

static int add_permanent(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    if (!last_permanent)
        last_permanent = find_last_permanent();
    LoadedModule module = {.bias = object->dlpi_addr,
                           .permanent = true,
                           .segment_count = object->dlpi_phnum,
                           .segments = (uintptr_t)object->dlpi_phdr,
                           .name = (uintptr_t)object->dlpi_name};
    Memory memory;
    memory_trust(&memory, 0, UINTPTR_MAX);
    if (object_measure(&module, &memory))
        keep(&module);
    return module.dynamic == (uintptr_t)last_permanent->l_ld;
}

void modules_open(void) { dl_iterate_phdr(add_permanent, NULL); }

/* A file's first bytes hold the sizes of its parts, and usually its build id. */
static uint64_t fingerprint_at(uintptr_t header) {
    char bytes[WINDOW_BYTES];
    return peek(bytes, header, sizeof bytes) ? hash_bytes(bytes, sizeof bytes) : 0;
}

/* Libraries also go without a call of dlclose() that we see, as when dlopen() fails. */
static bool is_still_loaded(LoadedModule *module) {
    if (module->loaded && !module->permanent && fingerprint_at(module->bias) != module->fingerprint)
        __atomic_store_n(&module->loaded, false, __ATOMIC_RELAXED);
    return module->loaded;
}

/* The kernel leaves the holes in the program and the loader free, so libraries can lie there. */
static bool holds(const LoadedModule *module, uintptr_t address) {
    if (!object_spans(module, address))
        return false;
    if (!module->permanent)
        return true;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)module->segments;
    for (size_t i = 0; i < module->segment_count; i++)
        if (segments[i].p_type == PT_LOAD &&
            address - module->bias - segments[i].p_vaddr < segments[i].p_memsz)
            return true;
    return false;
}

/* Other threads may be changing the loader's list, so any pointer in it may be stale. */
static bool describe_newcomer(uintptr_t address, LoadedModule *module) {
    enum { MOST_LIBRARIES = 1 << 14 };
    struct link_map each = {.l_next = (struct link_map *)last_permanent}, nearest = {0};
    for (int i = 0; i < MOST_LIBRARIES && each.l_next &&
                    peek(&each, (uintptr_t)each.l_next, sizeof each) == sizeof each;
         i++)
        if (i && each.l_addr <= address && each.l_addr > nearest.l_addr)
            nearest = each;
    Memory memory = {0};
    ElfW(Ehdr) header;
    if (!nearest.l_addr || !memory_read(&memory, &header, nearest.l_addr, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    *module = (LoadedModule){.bias = nearest.l_addr,
                             .segment_count = header.e_phnum,
                             .segments = nearest.l_addr + header.e_phoff,
                             .name = (uintptr_t)nearest.l_name,
                             .fingerprint = fingerprint_at(nearest.l_addr)};
    return object_measure(module, &memory) && holds(module, address);
}

typedef struct {
    uintptr_t address;
    char *path;
} PathSearch;

static bool lacks_address(void *context, const Mapping *mapping) {
    const PathSearch *search = context;
    if (search->address < mapping->start || search->address >= mapping->end)
        return true;
    memcpy(search->path, mapping->path, strlen(mapping->path) + 1);
    return false;
}

/* The loader knows the program by no name, and some libraries by a relative one. */
static void find_mapped_path(uintptr_t address, char *path) {
    mappings_visit(lacks_address, &(PathSearch){address, path});
}

static Ref record_for(LoadedModule *module) {
    ImageModule head = {0};
    char path[PATH_MAX] = "";
    Memory memory;
    object_read_tables(module, &memory);
    object_build_id(module, &memory, head.build_id, sizeof head.build_id);
    for (size_t i = 0;
         i < sizeof path - 1 && memory_read(&memory, &path[i], module->name + i, 1) && path[i];)
        i++;
    if (path[0] != '/' && module->start != (uintptr_t)getauxval(AT_SYSINFO_EHDR))
        find_mapped_path(module->start, path);
    module->is_mpi = is_mpi_library(path);
    for (const LoadedModule *each = modules; each; each = each->next) {
        const ImageModule *record = record_at(each->record);
        if (each->record && !strcmp(record->path, path) && !strcmp(record->build_id, head.build_id))
            return each->record;
    }
    return ref_of(
        store_add_text(RECORD_MODULE, &head, offsetof(ImageModule, path), path, ESSENTIAL));
}

/* What was learnt of a library holds again if the same build comes back to the same place. */
static LoadedModule *add_newcomer(LoadedModule *module) {
    module->record = record_for(module);
    if (!module->record)
        return NULL;
    const ImageModule *record = record_at(module->record);
    for (LoadedModule *each = modules; each && record->build_id[0]; each = each->next)
        if (each->record == module->record && each->bias == module->bias) {
            __atomic_store_n(&each->loaded, true, __ATOMIC_RELAXED);
            return each;
        }
    return keep(module);
}

LoadedModule *modules_find(uintptr_t address) {
    for (LoadedModule **link = &modules, *module; (module = *link); link = &module->next) {
        if (!holds(module, address) || !is_still_loaded(module))
            continue;
        *link = module->next; /* few of them are ever wanted, so those go to the front */
        module->next = modules;
        modules = module;
        return module->record || (module->record = record_for(module)) ? module : NULL;
    }
    LoadedModule newcomer;
    return describe_newcomer(address, &newcomer) ? add_newcomer(&newcomer) : &no_module;
}

bool modules_drop_unloaded(void) {
    bool dropped = false;
    for (LoadedModule *module = modules; module; module = module->next)
        dropped |= module->loaded && !is_still_loaded(module);
    return dropped;
}
