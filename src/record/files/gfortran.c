#include "record/files/gfortran.h"

#include "record/files/held.h"

/* The library's code for input and output is in one piece. It starts with CLOSE, the statements
 * that position a file, and INQUIRE; ASSOCIATED is the first that follows it. */
#define LANDMARK(name)                                                                             \
    extern const char name##_code[] __asm__("_gfortran_" #name) __attribute__((weak))
LANDMARK(st_close);
LANDMARK(st_inquire);
LANDMARK(st_open);
LANDMARK(associated);

/* How the parameters of a READ or WRITE begin. Compiled programs depend on it. */
typedef struct {
    uint32_t flags;
    int32_t unit;
    uintptr_t source_file;
    int32_t line;
} Statement;

enum {
    IS_LIST_DIRECTED = 1 << 7,
    HAS_FORMAT = 1 << 12,
    HAS_INTERNAL_UNIT = 1 << 14,
    HAS_NAMELIST = 1 << 15
};
enum { ERROR_UNIT = 0, INPUT_UNIT = 5, OUTPUT_UNIT = 6 };

/* They lie in the frame of the routine that has the statement, and name its source file. */
static bool read_statement(Walk *walk, const WalkedFrame *caller, uintptr_t address,
                           Statement *statement) {
    enum { MOST_LINES = 10000000 };
    bool is_last = caller + 1 == walk->frames + walk->count;
    uintptr_t end = is_last ? walk->own_stack.top : caller[1].stack_pointer;
    return address >= caller->stack_pointer && address < end && address % sizeof address == 0 &&
           memory_read(&walk->memory, statement, address, sizeof *statement) &&
           object_spans(caller->span->module, statement->source_file) && statement->line > 0 &&
           statement->line < MOST_LINES;
}

/* The library passes their address from function to function, so it is in a register, or else
 * among those that the outermost of them have saved. Returns it, or 0. */
static uintptr_t find_statement(Walk *walk, const WalkedFrame *caller, Statement *statement) {
    enum { MOST_SLOTS = 256 };
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        if (read_statement(walk, caller, walk->registers[i], statement))
            return walk->registers[i];
    uintptr_t slot = caller->stack_pointer, address;
    for (size_t i = 0; i < MOST_SLOTS && (slot -= sizeof slot) >= walk->frames->stack_pointer; i++)
        if (memory_read(&walk->memory, &address, slot, sizeof address) &&
            read_statement(walk, caller, address, statement))
            return address;
    return 0;
}

/* How the library's records of a unit, and of the stream on its file, begin. */
typedef struct {
    int32_t number;
    uintptr_t stream, lower, higher;
} Unit;

typedef struct {
    uintptr_t methods, offsets[4], buffer;
    int32_t size_or_descriptor, unused, descriptor; /* the buffer's size came with GCC 9 */
} Stream;

static int descriptor_of_stream(const Stream *stream) {
    enum { SMALLEST_BUFFER = 4096 };
    int first = stream->size_or_descriptor;
    return first > 0 && first < SMALLEST_BUFFER ? first : stream->descriptor;
}

/* Returns -1 unless the record at that address is the unit's. */
static int descriptor_of_unit(const LoadedModule *library, uintptr_t address, int32_t number) {
    Unit unit;
    Stream stream;
    bool fits = held_read(&unit, address, sizeof unit) && unit.number == number &&
                held_read(&stream, unit.stream, sizeof stream) &&
                object_spans(library, stream.methods);
    return fits ? descriptor_of_stream(&stream) : -1;
}

/* Further on in the parameters, the library keeps one of its functions, and next to that the unit.
 * A brief statement takes much of its time before it has filled those in. */
static uintptr_t unit_in_parameters(Walk *walk, const LoadedModule *library, uintptr_t parameters,
                                    int32_t number) {
    enum { PARAMETER_BYTES = 512 };
    uintptr_t pair[2];
    for (uintptr_t slot = parameters; slot < parameters + PARAMETER_BYTES; slot += sizeof slot)
        if (memory_read(&walk->memory, pair, slot, sizeof pair) && object_spans(library, pair[0]) &&
            descriptor_of_unit(library, pair[1], number) >= 0)
            return pair[1];
    return 0;
}

static uintptr_t unit_in_tree(const LoadedModule *library, uintptr_t address, int32_t number) {
    enum { MOST_LEVELS = 32 };
    Unit unit;
    for (int level = 0; level < MOST_LEVELS && held_read(&unit, address, sizeof unit); level++) {
        if (unit.number == number)
            return descriptor_of_unit(library, address, number) >= 0 ? address : 0;
        address = number < unit.number ? unit.lower : unit.higher;
    }
    return 0;
}

/* The root of the tree of all units is one of the few variables at the library's end. */
static uintptr_t unit_in_library(Walk *walk, const LoadedModule *library, int32_t number) {
    enum { VARIABLE_BYTES = 2048 };
    uintptr_t found = 0, root, end = library->end - library->end % sizeof root;
    for (uintptr_t slot = end - sizeof root; !found && slot >= end - VARIABLE_BYTES;
         slot -= sizeof slot)
        if (memory_read(&walk->memory, &root, slot, sizeof root) && !object_spans(library, root))
            found = unit_in_tree(library, root, number);
    return found;
}

static bool has_read_a_unit;

static int find_descriptor(Walk *walk, const LoadedModule *library, uintptr_t parameters,
                           int32_t number) {
    uintptr_t unit = unit_in_parameters(walk, library, parameters, number)
                         ?: unit_in_library(walk, library, number);
    if (unit)
        __atomic_store_n(&has_read_a_unit, true, __ATOMIC_RELAXED);
    return descriptor_of_unit(library, unit, number);
}

/* The files' positions can mislead, so they serve only for a library whose records are not known.
 */
static FileSort as_last_resort(FileSort sort) {
    return __atomic_load_n(&has_read_a_unit, __ATOMIC_RELAXED) && sort != FOR_OUTPUT ? FOR_NO_FILE
                                                                                     : sort;
}

static FileSort sort_of(const Statement *statement) {
    if (statement->flags & HAS_INTERNAL_UNIT)
        return FOR_NO_FILE;
    if (statement->unit == ERROR_UNIT || statement->unit == INPUT_UNIT)
        return FOR_STREAM;
    return statement->unit == OUTPUT_UNIT ? FOR_OUTPUT : FOR_UNIT;
}

LibraryWork gfortran_work(Walk *walk, const WalkedFrame *entry) {
    uintptr_t function = entry->span->function;
    if (function < (uintptr_t)st_close_code || function >= (uintptr_t)associated_code ||
        !st_close_code)
        return (LibraryWork){0};
    const WalkedFrame *caller = entry + 1;
    Statement statement;
    if (function <= (uintptr_t)st_inquire_code || function == (uintptr_t)st_open_code)
        return (LibraryWork){WORK_LIBRARY, .sort = FOR_NO_FILE};
    bool has_caller = caller < walk->frames + walk->count && caller->span;
    uintptr_t parameters = has_caller ? find_statement(walk, caller, &statement) : 0;
    if (!parameters)
        return (LibraryWork){WORK_LIBRARY, .sort = as_last_resort(FOR_STREAM)};
    FileSort sort = sort_of(&statement);
    int descriptor = sort == FOR_NO_FILE
                         ? -1
                         : find_descriptor(walk, entry->span->module, parameters, statement.unit);
    bool is_formatted = statement.flags & (IS_LIST_DIRECTED | HAS_FORMAT | HAS_NAMELIST);
    return (LibraryWork){is_formatted ? WORK_FORMATTING : WORK_LIBRARY, as_last_resort(sort),
                         .has_descriptor = descriptor >= 0, .descriptor = descriptor};
}
