#include "report/formats/symbolizer/debug_info.h"

#include "report/formats/symbolizer/demangle.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

/* Deeper trees of entries, or longer chains of references, are taken for damage. */
enum { MOST_DEPTH = 256, MOST_REFERENCES = 16 };

typedef struct {
    const SymbolRequest *request;
    Scopes *scopes;
    size_t unclaimed; /* addresses whose unit is not yet known */
    size_t unplaced;  /* addresses of this unit whose function is not yet known */
} Walk;

/* Calls `take` for each address in the entry's code, and returns whether there was any. */
static bool for_addresses(Walk *walk, Dwarf_Die *die, void (*take)(Walk *, Dwarf_Die *, Scopes *)) {
    const SymbolRequest *request = walk->request;
    bool has_any = false;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (start <= 1) /* where linkers put the code that they discard */
            continue;
        for (size_t i = first_address_from(request, start);
             i < request->count && request->addresses[i] < end; i++) {
            take(walk, die, &walk->scopes[i]);
            has_any = true;
        }
    }
    return has_any;
}

static void take_unit(Walk *walk, Dwarf_Die *unit, Scopes *scopes) {
    if (scopes->has_unit)
        return;
    scopes->has_unit = true;
    scopes->unit = *unit;
    walk->unclaimed--;
    walk->unplaced++;
}

static void take_function(Walk *walk, Dwarf_Die *function, Scopes *scopes) {
    if (!scopes->functions.count && walk->unplaced)
        walk->unplaced--;
    scopes->functions.count = 0;
    *VEC_ADD(scopes->functions) = *function;
}

static void take_inlined(Walk *walk, Dwarf_Die *function, Scopes *scopes) {
    (void)walk;
    if (scopes->functions.count)
        *VEC_ADD(scopes->functions) = *function;
}

/* Takes the entry's addresses, and returns whether its children can hold any. A function is
 * searched even if it has none, since contained procedures and lambdas lie within it. */
static bool visit(Walk *walk, Dwarf_Die *die, bool in_function) {
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        for_addresses(walk, die, take_function);
        return true;
    case DW_TAG_inlined_subroutine:
        return for_addresses(walk, die, take_inlined);
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return true;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
        return in_function; /* other classes only declare their functions */
    default:
        return false;
    }
}

static void walk_children(Walk *walk, Dwarf_Die *parent, bool in_function, int depth) {
    Dwarf_Die die;
    if (depth > MOST_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        if (visit(walk, &die, in_function))
            walk_children(walk, &die, in_function || dwarf_tag(&die) == DW_TAG_subprogram,
                          depth + 1);
    } while ((in_function || walk->unplaced) && dwarf_siblingof(&die, &die) == 0);
}

/* Goes by the units' own ranges: .debug_aranges is absent from clang's output. */
void find_scopes(Dwarf *dwarf, const SymbolRequest *request, Scopes *scopes) {
    Walk walk = {request, scopes, request->count, 0};
    Dwarf_CU *unit = NULL;
    Dwarf_Die top, split;
    uint8_t type;
    while (walk.unclaimed && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &top, NULL) == 0) {
        walk.unplaced = 0;
        if ((type != DW_UT_compile && type != DW_UT_skeleton) ||
            !for_addresses(&walk, &top, take_unit) || !walk.unplaced)
            continue;
        bool is_split = type == DW_UT_skeleton &&
                        dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
                        split.addr;
        walk_children(&walk, is_split ? &split : &top, false, 0);
    }
}

static const char *text_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* The entry that stands where the function is declared in the source. */
static Dwarf_Die declaration_of(Dwarf_Die die) {
    Dwarf_Attribute link;
    for (int i = 0; i < MOST_REFERENCES; i++) {
        Dwarf_Die next;
        if (!(dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
              dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &next))
            break;
        die = next;
    }
    return die;
}

/* Moves `scope` to its child that is or holds the entry at `offset`. */
static bool descend_towards(Dwarf_Die *scope, Dwarf_Off offset) {
    Dwarf_Die next;
    if (dwarf_child(scope, &next) != 0)
        return false;
    do
        *scope = next;
    while (dwarf_siblingof(scope, &next) == 0 && dwarf_dieoffset(&next) <= offset);
    return true;
}

static char *qualify(Dwarf_Die scope, Dwarf_Off offset, const char *name, bool is_fortran) {
    char *prefix = format_text("%s", "");
    while (descend_towards(&scope, offset) && dwarf_dieoffset(&scope) < offset) {
        const char *part = dwarf_diename(&scope);
        if (!part || (is_fortran && dwarf_tag(&scope) != DW_TAG_module))
            continue;
        char *longer = format_text("%s%s::", prefix, part);
        free(prefix);
        prefix = longer;
    }
    char *qualified = format_text("%s%s", prefix, name);
    free(prefix);
    return qualified;
}

static bool is_fortran(int language) {
    enum { FORTRAN_2018 = 0x2d }; /* newer than some dwarf.h */
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08 || language == FORTRAN_2018;
}

char *function_name(Dwarf_Die *function) {
    const char *name = text_of(function, DW_AT_name),
               *symbol = text_of(function, DW_AT_linkage_name);
    if (!symbol)
        symbol = text_of(function, DW_AT_MIPS_linkage_name);
    if (symbol && (!name || !strncmp(symbol, "_Z", 2)))
        return demangle(symbol);
    if (!name)
        return NULL;
    if (strchr(name, '.')) /* made by the compiler, and named after its parent's symbol */
        return demangle(name);
    Dwarf_Die declaration = declaration_of(*function), unit;
    if (!dwarf_diecu(&declaration, &unit, NULL, NULL))
        return NULL;
    return qualify(unit, dwarf_dieoffset(&declaration), name, is_fortran(dwarf_srclang(&unit)));
}

static SourceLine source_line(Dwarf_Die *unit, const char *file, uint32_t line) {
    if (!file)
        return (SourceLine){format_text("%s", ""), 0};
    const char *directory = *file == '/' ? NULL : text_of(unit, DW_AT_comp_dir);
    /* libdw has put a relative directory in front already. */
    bool joins = directory && *directory == '/';
    return (SourceLine){format_text("%s%s%s", joins ? directory : "", joins ? "/" : "", file),
                        line};
}

SourceLine line_of_address(Dwarf_Die *unit, uint64_t address) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line = 0;
    dwarf_lineno(row, &line);
    return source_line(unit, row ? dwarf_linesrc(row, NULL, NULL) : NULL, (uint32_t)line);
}

SourceLine line_of_call(Dwarf_Die *inlined_function) {
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Die unit;
    Dwarf_Files *files;
    bool is_known =
        dwarf_formudata(dwarf_attr(inlined_function, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(inlined_function, DW_AT_call_line, &attribute), &line) == 0 &&
        dwarf_diecu(inlined_function, &unit, NULL, NULL) &&
        dwarf_getsrcfiles(&unit, &files, NULL) == 0;
    return is_known ? source_line(&unit, dwarf_filesrc(files, file, NULL, NULL), (uint32_t)line)
                    : source_line(NULL, NULL, 0);
}
