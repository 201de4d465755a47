#include "record/python/exports.h"

static bool read_entry(Exports *exports, void *to, uintptr_t array, size_t index, size_t bytes) {
    return memory_read(&exports->memory, to, array + index * bytes, bytes);
}

bool exports_open(Exports *exports, const LoadedModule *module) {
    object_read_tables(module, &exports->memory);
    exports->bias = module->bias;
    uintptr_t table = exports->symbols = exports->names = 0;
    ElfW(Dyn) entry;
    for (size_t i = 0; module->dynamic &&
                       read_entry(exports, &entry, module->dynamic, i, sizeof entry) && entry.d_tag;
         i++) {
        uintptr_t *wanted = entry.d_tag == DT_GNU_HASH ? &table
                            : entry.d_tag == DT_SYMTAB ? &exports->symbols
                            : entry.d_tag == DT_STRTAB ? &exports->names
                                                       : NULL;
        if (wanted) /* the loader has added the bias, unless the section is read-only */
            *wanted = entry.d_un.d_ptr + (entry.d_un.d_ptr < module->bias ? module->bias : 0);
    }
    struct {
        uint32_t bucket_count, first_hashed, filter_words, filter_shift;
    } head;
    if (!table || !read_entry(exports, &head, table, 0, sizeof head))
        return false;
    exports->bucket_count = head.bucket_count;
    exports->first_hashed = head.first_hashed;
    exports->buckets = table + sizeof head + head.filter_words * sizeof(ElfW(Addr));
    exports->chains = exports->buckets + head.bucket_count * sizeof(uint32_t);
    return head.bucket_count && exports->symbols && exports->names;
}

static bool is_named(Exports *exports, const ElfW(Sym) * symbol, const char *name) {
    char letter;
    for (size_t i = 0; read_entry(exports, &letter, exports->names + symbol->st_name, i, 1); i++)
        if (letter != name[i] || !letter)
            return letter == name[i];
    return false;
}

/* A symbol's link in its chain is its hash, but that the lowest bit marks the last one. */
static uint32_t link_of(Exports *exports, uint32_t index) {
    uint32_t link;
    return read_entry(exports, &link, exports->chains, index - exports->first_hashed, sizeof link)
               ? link
               : 1;
}

static uint32_t first_in_bucket(Exports *exports, uint32_t bucket) {
    uint32_t index;
    return read_entry(exports, &index, exports->buckets, bucket, sizeof index) ? index : 0;
}

static bool read_definition(Exports *exports, uint32_t index, ElfW(Sym) * symbol) {
    return read_entry(exports, symbol, exports->symbols, index, sizeof *symbol) &&
           symbol->st_shndx != SHN_UNDEF;
}

Export export_named(Exports *exports, const char *name) {
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (uint8_t)*letter;
    uint32_t index = first_in_bucket(exports, hash % exports->bucket_count);
    for (uint32_t link = 0; index && !(link & 1); index++) {
        ElfW(Sym) symbol;
        link = link_of(exports, index);
        if ((link | 1) == (hash | 1) && read_definition(exports, index, &symbol) &&
            is_named(exports, &symbol, name))
            return (Export){exports->bias + symbol.st_value, symbol.st_size};
    }
    return (Export){0, 0};
}

static uint32_t end_of_symbols(Exports *exports) {
    uint32_t last = 0;
    for (uint32_t bucket = exports->bucket_count; bucket-- && !last;)
        last = first_in_bucket(exports, bucket);
    while (last && !(link_of(exports, last) & 1))
        last++;
    return last + 1;
}

static void read_name_start(Exports *exports, const ElfW(Sym) * symbol, NameStart *name) {
    *name = (NameStart){""};
    if (symbol->st_name)
        read_entry(exports, name->text, exports->names + symbol->st_name, 0, sizeof *name - 1);
}

void exports_around(Exports *exports, uintptr_t address, NameStart *before, NameStart *after) {
    ElfW(Sym) lower = {0}, upper = {.st_value = UINTPTR_MAX}, each;
    uintptr_t offset = address - exports->bias;
    for (uint32_t i = exports->first_hashed, end = end_of_symbols(exports); i < end; i++) {
        if (!read_definition(exports, i, &each) || ELF64_ST_TYPE(each.st_info) != STT_FUNC)
            continue;
        if (each.st_value <= offset && each.st_value >= lower.st_value)
            lower = each;
        else if (each.st_value > offset && each.st_value < upper.st_value)
            upper = each;
    }
    read_name_start(exports, &lower, before);
    read_name_start(exports, offset - lower.st_value < lower.st_size ? &lower : &upper, after);
}
