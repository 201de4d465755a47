#include "record/stacks/object_file.h"

static bool read_segment(const LoadedModule *module, Memory *memory, size_t i,
                         ElfW(Phdr) * segment) {
    return memory_read(memory, segment, module->segments + i * sizeof *segment, sizeof *segment);
}

bool object_measure(LoadedModule *module, Memory *memory) {
    ElfW(Phdr) segment;
    for (size_t i = 0; i < module->segment_count; i++) {
        if (!read_segment(module, memory, i, &segment))
            return false;
        uintptr_t start = module->bias + segment.p_vaddr;
        if (segment.p_type == PT_LOAD) {
            module->start = module->end ? module->start : start;
            module->end = start + segment.p_memsz;
            if (segment.p_flags & PF_X && segment.p_flags & PF_R) {
                module->code_start = start;
                module->code_end = module->end;
            }
        } else if (segment.p_type == PT_DYNAMIC) {
            module->dynamic = start;
        } else if (segment.p_type == PT_GNU_EH_FRAME) {
            module->unwind_index = start;
        }
    }
    return module->end;
}

static void find_build_id(Memory *memory, uintptr_t at, const ElfW(Phdr) * notes, char *hex,
                          size_t size) {
    uintptr_t end = at + notes->p_memsz, alignment = notes->p_align == 8 ? 8 : 4;
    ElfW(Nhdr) note;
    while (at + sizeof note <= end && memory_read(memory, &note, at, sizeof note)) {
        uintptr_t body = (at + sizeof note + note.n_namesz + alignment - 1) & -alignment;
        at = (body + note.n_descsz + alignment - 1) & -alignment;
        if (at > end || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof "GNU" ||
            2 * (size_t)note.n_descsz >= size)
            continue;
        uint8_t byte;
        for (size_t i = 0; i < 2 * (size_t)note.n_descsz; i++)
            if (memory_read(memory, &byte, body + i / 2, 1))
                hex[i] = "0123456789abcdef"[i % 2 ? byte % 16 : byte / 16];
    }
}

void object_build_id(const LoadedModule *module, Memory *memory, char *hex, size_t size) {
    ElfW(Phdr) segment;
    for (size_t i = 0; i < module->segment_count && read_segment(module, memory, i, &segment); i++)
        if (segment.p_type == PT_NOTE)
            find_build_id(memory, module->bias + segment.p_vaddr, &segment, hex, size);
}

/* Asked about an address past a function's end, libunwind would leak memory. */
static bool is_past_function(Memory *memory, uintptr_t index, UnwindEntry entry,
                             uintptr_t address) {
    struct {
        uint32_t bytes, common_part;
        int32_t start; /* in the usual encoding, from this field */
        uint32_t code_bytes;
    } head;
    uintptr_t at = index + (uintptr_t)entry.description, start = index + (uintptr_t)entry.function;
    return memory_read(memory, &head, at, sizeof head) &&
           at + offsetof(__typeof__(head), start) + (uintptr_t)head.start == start &&
           address - start >= head.code_bytes;
}

uintptr_t object_unwind_entry(const LoadedModule *module, Memory *memory, uintptr_t address) {
    /* The version, and the encodings that all linkers give the two fields and the entries. */
    static const uint8_t usual_form[] = {1, 0x1b, 0x03, 0x3b};
    struct {
        uint8_t form[sizeof usual_form];
        uint32_t tables, count;
    } head;
    uintptr_t index = module->unwind_index, found = 0;
    if (!index || !memory_read(memory, &head, index, sizeof head) ||
        memcmp(head.form, usual_form, sizeof usual_form) != 0)
        return 0;
    UnwindEntry entry, last = {0};
    for (size_t low = 0, high = head.count; low < high;) {
        size_t middle = (low + high) / 2;
        uintptr_t at = index + sizeof head + middle * sizeof entry;
        if (!memory_read(memory, &entry, at, sizeof entry))
            return 0;
        if (index + (uintptr_t)entry.function <= address) {
            found = at;
            last = entry;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found && !is_past_function(memory, index, last, address) ? found : 0;
}

const void *object_table(uintptr_t bias, const ElfW(Dyn) * dynamic, ElfW(Sxword) tag) {
    /* The loader has added the bias, unless the section is read-only. */
    for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++)
        if (dynamic->d_tag == tag)
            return (const void *)(dynamic->d_un.d_ptr + (dynamic->d_un.d_ptr < bias ? bias : 0));
    return NULL;
}

/* Only the hash tables tell. In GNU's, the last chain ends with the last symbol. */
static size_t symbol_count(uintptr_t bias, const ElfW(Dyn) * dynamic) {
    const uint32_t *old = object_table(bias, dynamic, DT_HASH);
    const struct {
        uint32_t bucket_count, first_hashed, filter_words, filter_shift;
        ElfW(Addr) filter[];
    } *gnu = object_table(bias, dynamic, DT_GNU_HASH);
    if (old || !gnu)
        return old ? old[1] : 0;
    const uint32_t *buckets = (const uint32_t *)(gnu->filter + gnu->filter_words);
    uint32_t last = 0;
    for (size_t i = 0; i < gnu->bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    while (last && !(buckets[gnu->bucket_count + last - gnu->first_hashed] & 1))
        last++;
    return (size_t)last + 1;
}

const char *object_symbol_at(const LoadedModule *module, uintptr_t address) {
    const ElfW(Dyn) *dynamic = (const ElfW(Dyn) *)module->dynamic;
    const ElfW(Sym) *symbols = object_table(module->bias, dynamic, DT_SYMTAB);
    const char *names = object_table(module->bias, dynamic, DT_STRTAB);
    for (size_t i = symbols && names ? symbol_count(module->bias, dynamic) : 0; i--;)
        if (address - module->bias - symbols[i].st_value < symbols[i].st_size &&
            symbols[i].st_shndx != SHN_UNDEF)
            return names + symbols[i].st_name;
    return "";
}

bool object_is_own(const LoadedModule *module) {
    uintptr_t own_code = (uintptr_t)object_is_own;
    return own_code >= module->code_start && own_code < module->code_end;
}
