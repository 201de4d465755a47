#include "preload/probes.h"

#include "preload/entries.h"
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

static void restore_reference(const Object *object, const ElfW(Rela) * relocation) {
    const ElfW(Sym) *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
    char **slot = (char **)(object->base + relocation->r_offset);
    bool weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF;
    bool variable = ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
                    hook_named(object->names + symbol->st_name) != HOOK_COUNT;
    if (!(weak || variable) || !is_entry(*slot - relocation->r_addend))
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

static void *dlsym_own_pmpi_entry(void *handle, const char *name) {
    (void)handle;
    for (size_t entry = 1; entry < ENTRY_HOOKS; entry += 2)
        if (!strcmp(entry_name(entry) + 1, name + (name[0] == 'P')))
            return (void *)(entries_start + entry * ENTRY_BYTES);
    return NULL;
}

/* A tool that gets MPI_X from us, and looks for the next definition, would go round us. */
static bool is_tool_that_we_call(const char *name, void *caller) {
    const char *entry = dlsym_own_pmpi_entry(NULL, name);
    if (!entry)
        return false;
    size_t index = (size_t)(entry - entries_start) / ENTRY_BYTES;
    void *real = lookup_next(entry_name(index));
    return real && !same_object(real, caller) &&
           same_object(lookup_next(entry_name(index - 1)), caller);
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
    if (handle == RTLD_NEXT && is_tool_that_we_call(name, caller))
        return (void *)dlsym_own_pmpi_entry;
    void *found = real_dlsym()(handle == RTLD_NEXT ? RTLD_DEFAULT : handle, name);
    bool only_ours = (is_entry(found) || handle == RTLD_NEXT) && !lookup_anywhere(name);
    return only_ours ? (void *)dlsym_past_us : (void *)next_dlsym();
}
