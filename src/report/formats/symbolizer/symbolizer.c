#include "report/formats/symbolizer/symbolizer.h"

#include "report/formats/symbolizer/debug_info.h"
#include "report/formats/symbolizer/demangle.h"
#include "report/formats/symbolizer/files.h"
#include "report/model/layers.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of a function's aliases, the one that people know has the fewest underscores in front, and is
 * then the shortest: exp, and not __exp or expf64. */
static bool is_plainer(const char *name, const char *other) {
    size_t underscores = strspn(name, "_"), others = strspn(other, "_");
    return underscores == others ? strlen(name) < strlen(other) : underscores < others;
}

static void offer_name(const char **best, const char *name) {
    if (name && *name && (!*best || is_plainer(name, *best)))
        *best = name;
}

/* A symbol names an address only if its size covers it, so stripped code gets no wrong name. */
static void search_table(const SymbolRequest *request, Elf *elf, Elf_Data *table, size_t strings,
                         const char **names) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        for (size_t place = first_address_from(request, symbol.st_value);
             place < request->count && request->addresses[place] - symbol.st_value < symbol.st_size;
             place++)
            offer_name(&names[place], elf_strptr(elf, strings, symbol.st_name));
    }
}

/* The jumps by which code calls other libraries have sections, but no symbols. */
static bool holds_stubs(Elf *elf, const GElf_Shdr *header) {
    size_t strings;
    const char *name =
        elf_getshdrstrndx(elf, &strings) == 0 ? elf_strptr(elf, strings, header->sh_name) : NULL;
    return name && header->sh_flags & SHF_EXECINSTR &&
           (!strncmp(name, ".plt", strlen(".plt")) || !strcmp(name, ".iplt"));
}

static void name_stubs(const SymbolRequest *request, const GElf_Shdr *header, const char **names) {
    for (size_t place = first_address_from(request, header->sh_addr);
         place < request->count && request->addresses[place] - header->sh_addr < header->sh_size;
         place++)
        offer_name(&names[place], LINKER_STUB);
}

static void search_tables(const SymbolRequest *request, Elf *elf, const char **names) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header))
            continue;
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            search_table(request, elf, elf_getdata(section, NULL), header.sh_link, names);
        else if (holds_stubs(elf, &header))
            name_stubs(request, &header, names);
    }
}

/* Frees the function's name and the file. */
static void report(const SymbolRequest *request, size_t place, uint32_t depth, char *function,
                   SourceLine source) {
    request->found(
        request->context, place, depth,
        (FoundSymbol){function ? function : "", source.file ? source.file : "", source.line});
    free(function);
    free(source.file);
}

static void report_address(const SymbolRequest *request, size_t place, Scopes *scopes,
                           const char *symbol) {
    if (!symbol && !scopes->has_unit)
        return;
    SourceLine source = {0};
    if (scopes->has_unit)
        source = line_of_address(&scopes->unit, request->addresses[place]);
    uint32_t depth = 0;
    for (size_t i = scopes->functions.count; i-- > 1;) {
        Dwarf_Die *inlined = &scopes->functions.items[i];
        report(request, place, depth++, function_name(inlined), source);
        source = line_of_call(inlined);
    }
    char *name = scopes->functions.count ? function_name(scopes->functions.items) : NULL;
    report(request, place, depth, name || !symbol ? name : demangle(symbol), source);
}

static void report_addresses(const SymbolRequest *request, Elf *module, Elf *debug_file) {
    const char **names = allocate(request->count, sizeof *names);
    Scopes *scopes = allocate(request->count, sizeof *scopes);
    search_tables(request, debug_file, names);
    search_tables(request, module, names);
    Dwarf *dwarf = NULL;
    if (request->effort == LINES)
        dwarf = dwarf_begin_elf(debug_file ? debug_file : module, DWARF_C_READ, NULL);
    if (dwarf)
        find_scopes(dwarf, request, scopes);
    for (size_t place = 0; place < request->count; place++) {
        report_address(request, place, &scopes[place], names[place]);
        free(scopes[place].functions.items);
    }
    dwarf_end(dwarf);
    free(scopes);
    free(names);
}

static void allow_time_for(Elf *elf) {
    enum { SLOWEST_BYTES_PER_SECOND = 2 << 20 }; /* of a busy file server */
    size_t bytes = 0;
    elf_rawfile(elf, &bytes);
    alarm(alarm(0) + 1 + (unsigned)(bytes / SLOWEST_BYTES_PER_SECOND));
}

const char *symbolize(const SymbolRequest *request) {
    const char *trouble = NULL;
    elf_version(EV_CURRENT);
    ElfFile module = open_module(request, &trouble), debug_file = {NULL, -1};
    if (request->effort != OWN_NAMES && !has_debug_information(module.elf))
        debug_file = open_debug_file(request, module.elf);
    if (module.elf || debug_file.elf) {
        trouble = NULL;
        allow_time_for(debug_file.elf ? debug_file.elf : module.elf);
        report_addresses(request, module.elf, debug_file.elf);
    }
    close_elf(debug_file);
    close_elf(module);
    return trouble;
}
