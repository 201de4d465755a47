#include "preload/probes.h"

#include "preload/entries.h"
#include "preload/family.h"
#include "preload/hooks.h"
#include "preload/lookup.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uintptr_t base, protected_start, protected_end;
    const ElfW(Sym) * symbols;
    const char *names;
    const ElfW(Rela) * relocations;
    size_t count, relative_count;
} Object;

static void read_dynamic_section(Object *object, const ElfW(Dyn) * entry) {
    for (; entry->d_tag != DT_NULL; entry++) {
        /* The loader turns these into addresses, but not in every object. */
        uintptr_t value = entry->d_un.d_val;
        const void *address = (const void *)(value < object->base ? object->base + value : value);
        if (entry->d_tag == DT_SYMTAB)
            object->symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            object->names = address;
        else if (entry->d_tag == DT_RELA)
            object->relocations = address;
        else if (entry->d_tag == DT_RELASZ)
            object->count = value / sizeof(ElfW(Rela));
        else if (entry->d_tag == DT_RELACOUNT)
            object->relative_count = value;
    }
}

static void write_slot(const Object *object, char **slot, char *value) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE), page = (uintptr_t)slot & -page_size;
    if (mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = value;
    if ((uintptr_t)slot >= object->protected_start && page + page_size <= object->protected_end)
        mprotect((void *)page, page_size, PROT_READ);
}

/* Large programs have many thousands of these, and their symbols are slow to reach. */
static void restore_reference(const Object *object, const ElfW(Rela) * relocation) {
    char **slot = (char **)(object->base + relocation->r_offset);
    if (!ELF64_R_SYM(relocation->r_info) || (uintptr_t)slot % sizeof *slot ||
        !is_entry(*slot - relocation->r_addend))
        return;
    const ElfW(Sym) *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
    bool weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF;
    bool variable = ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
                    hook_named(object->names + symbol->st_name) != HOOK_COUNT;
    if (!weak && !variable)
        return;
    char *next = lookup_next(object->names + symbol->st_name);
    if (variable || !next)
        write_slot(object, slot, next ? next + relocation->r_addend : NULL);
}

static int restore_in_object(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size, (void)unused;
    Object object = {.base = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_DYNAMIC)
            read_dynamic_section(&object, (const void *)(object.base + segment->p_vaddr));
        if (segment->p_type == PT_GNU_RELRO) {
            object.protected_start = object.base + segment->p_vaddr;
            object.protected_end = object.protected_start + segment->p_memsz;
        }
    }
    if (!object.symbols || !object.relocations)
        return 0;
    for (size_t i = object.relative_count; i < object.count; i++)
        restore_reference(&object, &object.relocations[i]);
    return 0;
}

void restore_references(void) { dl_iterate_phdr(restore_in_object, NULL); }

/* Looks past us, and fails as dlsym() does. The empty statement keeps this frame as the caller. */
static void *dlsym_past_us(void *handle, const char *name) {
    (void)handle;
    void *found = real_dlsym()(RTLD_NEXT, name);
    __asm__ volatile("");
    return found;
}

/* Takes a function by either of its names. Returns 0, which is no PMPI entry, for any other. */
static size_t pmpi_entry_of(const char *name) {
    for (size_t entry = 1; entry < ENTRY_HOOKS; entry += 2)
        if (!strcmp(entry_name(entry) + 1, name + (name[0] == 'P')))
            return entry;
    return 0;
}

/* Another tool's MPI_X would not have had the call, so ours serves only where there is none. */
static void *dlsym_own_entry(void *handle, const char *name) {
    size_t entry = pmpi_entry_of(name);
    if (handle != RTLD_NEXT && name[0] != 'P' && lookup_next(name) == real_dlsym()(handle, name))
        entry--;
    dlerror();
    return (void *)(entries_start + entry * ENTRY_BYTES);
}

/* A tool that gets MPI_X from us, and looks for the next definition, would go round us. */
static bool is_tool_that_we_call(size_t entry, void *caller) {
    void *real = lookup_next(entry_name(entry));
    return real && !same_object(real, caller) &&
           same_object(lookup_next(entry_name(entry - 1)), caller);
}

/* Our first call settles which MPI we serve, and programs ask several for their versions. */
static bool may_only_be_asking(const char *name) {
    return !loaded_backend() && (strstr(name, "_version") || strstr(name, "_Abi_get"));
}

/* The first that was loaded. The search is long, and the answer is asked for each function. */
static bool is_served_mpi(void *sign) {
    static void *served;
    if (sign == served)
        return true;
    void *library = lookup_library(SIGN_OF_MPI);
    if (!library)
        return false;
    served = real_dlsym()(library, SIGN_OF_MPI);
    lookup_release(library);
    return sign == served;
}

/* ctypes, Julia and others look each function up in the MPI library itself. They may have our entry
 * if it leads to that same function, and not to a second MPI or a layer that translates for it. */
static bool would_go_round_us(void *handle, const char *name, void *found, size_t entry) {
    void *sign = real_dlsym()(handle, SIGN_OF_MPI), *real = real_dlsym()(handle, entry_name(entry));
    void *global = lookup_next(entry_name(entry));
    return sign && real && (!global || global == real) && !may_only_be_asking(name) &&
           (found == real || same_object(found, sign)) && is_served_mpi(sign);
}

static bool finds_hook_wrongly(void *handle, const char *name, void *caller) {
    HookId hook = hook_named(name);
    if (hook == HOOK_COUNT)
        return false;
    KEEP_ERRNO;
    if (handle == RTLD_NEXT)
        return !lookup_anywhere(name);
    return is_entry(real_dlsym()(handle, name)) && !hook_stands_in(hook, caller);
}

void *choose_dlsym(void *handle, const char *name, void *caller) {
    if (finds_hook_wrongly(handle, name, caller))
        return (void *)dlsym_past_us;
    if (!starts_with(name + (name[0] == 'P'), "MPI"))
        return (void *)next_dlsym();
    KEEP_ERRNO;
    size_t entry = pmpi_entry_of(name);
    if (handle == RTLD_NEXT && entry && is_tool_that_we_call(entry, caller))
        return (void *)dlsym_own_entry;
    bool by_scope = handle == RTLD_NEXT || handle == RTLD_DEFAULT;
    void *found = real_dlsym()(by_scope ? RTLD_DEFAULT : handle, name);
    if (is_entry(found) || handle == RTLD_NEXT) {
        /* A caller's scope may be more than the global one, which is all that its handle has. */
        bool exists = by_scope ? lookup_anywhere(name) : lookup_next(name);
        return exists ? (void *)next_dlsym() : (void *)dlsym_past_us;
    }
    bool ours = !by_scope && found && entry && would_go_round_us(handle, name, found, entry);
    return ours ? (void *)dlsym_own_entry : (void *)next_dlsym();
}
