#include "record/stacks/unwinder.h"

#include "base/spawn.h"

#include <dlfcn.h>
#include <libunwind.h>
#include <sys/resource.h>

#define TEXT_OF(name) #name
#define SYMBOL_OF(macro) TEXT_OF(macro)

#if defined(__x86_64__)
#define INSTRUCTION_POINTER UNW_X86_64_RIP
#define CONTEXT_FUNCTIONS(each) each(getcontext, unw_tdep_getcontext)
#define GET_CONTEXT lib.getcontext
#else
#define INSTRUCTION_POINTER UNW_AARCH64_PC
#define CONTEXT_FUNCTIONS(each)
#define GET_CONTEXT unw_getcontext
#endif

/* Exported for those who keep their own list of modules, but in no header. */
#define unw_search_table UNW_OBJ(dwarf_search_unwind_table)
int unw_search_table(unw_addr_space_t space, unw_word_t address, unw_dyn_info_t *table,
                     unw_proc_info_t *info, int with_unwind_info, void *context);

/* clang-format off */
#define LIBUNWIND_SYMBOLS(each)                                                                    \
    CONTEXT_FUNCTIONS(each)                                                                        \
    each(create_addr_space, unw_create_addr_space) each(init_remote, unw_init_remote)              \
    each(search_table, unw_search_table) each(reg_states_iterate, unw_reg_states_iterate)          \
    each(apply_reg_state, unw_apply_reg_state) each(get_reg, unw_get_reg)                          \
    each(init_local, unw_init_local) each(step, unw_step) each(get_proc_info, unw_get_proc_info)   \
    each(is_signal_frame, unw_is_signal_frame) each(flush_cache, unw_flush_cache)                  \
    each(local_addr_space, unw_local_addr_space)
/* clang-format on */

static struct {
#define AS_FIELD(field, symbol) __typeof__(symbol) *field;
    LIBUNWIND_SYMBOLS(AS_FIELD)
    unw_addr_space_t space; /* in which the tables are real, and registers and stack are symbols */
} lib;

typedef struct {
    Span *span;
    Memory *memory;
    uintptr_t address;
    bool read_tables;
    Symbols symbols;
} Probe;

static int find_function(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *info,
                         int with_unwind_info, void *context) {
    Probe *probe = context;
    const LoadedModule *module = probe->span->module;
    uintptr_t entry = object_unwind_entry(module, probe->memory, address);
    if (!entry)
        return -UNW_ENOINFO;
    unw_dyn_info_t table = {.start_ip = module->start,
                            .end_ip = module->end,
                            .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                            .u.rti = {.segbase = module->unwind_index,
                                      .table_len = sizeof(UnwindEntry) / sizeof(unw_word_t),
                                      .table_data = entry}};
    int status = lib.search_table(space, address, &table, info, with_unwind_info, context);
    if (status == 0)
        probe->span->function = info->start_ip;
    return status;
}

static int read_word(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int write,
                     void *context) {
    (void)space, (void)write;
    Probe *probe = context;
    if (!is_symbolic(address)) {
        probe->read_tables = true;
        return memory_read(probe->memory, value, address, sizeof *value) ? 0 : -UNW_EINVAL;
    }
    *value = symbol_of_word(&probe->symbols, address);
    return 0;
}

static int read_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int write,
                         void *context) {
    (void)space, (void)write;
    const Probe *probe = context;
    if (number != INSTRUCTION_POINTER && number >= REGISTER_COUNT)
        return -UNW_EBADREG;
    *value = number == INSTRUCTION_POINTER ? probe->address
                                           : symbol_of_register(&probe->symbols, (unsigned)number);
    return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libunwind's */
static int no_generated_code(unw_addr_space_t space, unw_word_t *list, void *context) {
    (void)space, (void)list, (void)context;
    return -UNW_ENOINFO;
}

static void keep_unwind_info(unw_addr_space_t space, unw_proc_info_t *info, void *context) {
    (void)space, (void)info, (void)context;
}

/* On first use, libunwind before 1.8 opens a pipe that we never need, and keeps it at the lowest
 * free numbers. If it cannot, it waits for a need. So the first use is by a child that shares our
 * memory but may open nothing. */
static int use_without_descriptors(void *unused) {
    static Probe probe;
    static unw_cursor_t cursor;
    (void)unused;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
    return lib.init_remote(&cursor, lib.space, &probe);
}

const char *unwinder_load(void) {
    void *handle = dlopen(LIBUNWIND_NAME, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return dlerror();
#define LOAD(field, symbol)                                                                        \
    lib.field = dlsym(handle, SYMBOL_OF(symbol));                                                  \
    if (!lib.field)                                                                                \
        return dlerror();
    LIBUNWIND_SYMBOLS(LOAD)
    /* Later versions of the library copy more fields. */
    unw_accessors_t accessors[2] = {{.find_proc_info = find_function,
                                     .put_unwind_info = keep_unwind_info,
                                     .get_dyn_info_list_addr = no_generated_code,
                                     .access_mem = read_word,
                                     .access_reg = read_register}};
    lib.space = lib.create_addr_space(accessors, 0);
    if (!lib.space)
        return "it could not make an address space";
    call_in_child(use_without_descriptors, NULL);
    return NULL;
}

bool unwinder_is_loaded(void) { return lib.space; }
uintptr_t unwinder_address(void) { return (uintptr_t)lib.step; }

static uintptr_t value_of(unw_cursor_t *cursor, int number) {
    unw_word_t value;
    return lib.get_reg(cursor, number, &value) == 0 ? value : UNKNOWN_VALUE;
}

static SpanKind step_with_symbols(Probe *probe, void *rules, uint64_t lowered,
                                  FrameLayout *layout) {
    probe->symbols.lowered = lowered;
    probe->symbols.load_count = 0;
    unw_cursor_t cursor;
    int stepped = lib.init_remote(&cursor, lib.space, probe);
    if (stepped < 0 || (stepped = lib.apply_reg_state(&cursor, rules)) <= 0)
        return stepped ? SPAN_OPAQUE : SPAN_OUTERMOST;
    Outcome outcome = {.top = value_of(&cursor, UNW_REG_SP), value_of(&cursor, UNW_REG_IP)};
    for (size_t i = 0; i < KEPT_COUNT; i++)
        outcome.kept[i] = value_of(&cursor, kept_registers[i]);
    *layout = layout_of(&probe->symbols, &outcome);
    return SPAN_DESCRIBED;
}

static int try_row(void *context, void *rules, size_t size, unw_word_t start, unw_word_t end) {
    (void)size;
    Probe *probe = context;
    Span *span = probe->span;
    if (probe->address < start || probe->address >= end)
        return 0;
    probe->read_tables = false;
    span->kind = step_with_symbols(probe, rules, 0, &span->layout);
    /* Applying the rules reads the tables only for expressions, which need not be sums. */
    bool has_expressions = probe->read_tables;
    FrameLayout lowered;
    if (has_expressions &&
        step_with_symbols(probe, rules, STACK_ALIGNMENT, &lowered) == SPAN_DESCRIBED)
        layout_find_alignments(&span->layout, &lowered);
    /* That of a PLT depends on the address. */
    if (!has_expressions || !place_is(span->layout.top, PLACE_SUM, STACK_POINTER)) {
        span->start = start;
        span->bytes = (uint32_t)(end - start);
    }
    return -UNW_ESTOPUNWIND;
}

bool unwinder_describe(Span *span, Memory *memory) {
    Probe probe;
    probe.span = span;
    probe.memory = memory;
    probe.address = span->start;
    probe.symbols.lowered = probe.symbols.load_count = 0;
    unw_cursor_t cursor;
    if (lib.space && lib.init_remote(&cursor, lib.space, &probe) == 0)
        lib.reg_states_iterate(&cursor, try_row, &probe);
    return span->kind != SPAN_OPAQUE;
}

/* Addresses known to have unwind data. libunwind does not cache that answer, and on aarch64 it
 * reads /proc/self/maps for each. Threads share the table: any one word of it is true alone. */
enum { DESCRIBED_BITS = 8 };
static uintptr_t described[1 << DESCRIBED_BITS];

void unwinder_forget_code(void) {
    for (size_t i = 0; i < LENGTH(described); i++)
        __atomic_store_n(&described[i], 0, __ATOMIC_RELAXED);
    if (lib.space)
        lib.flush_cache(*lib.local_addr_space, 0, 0);
}

static bool has_unwind_data(unw_cursor_t cursor) {
    uintptr_t address = value_of(&cursor, UNW_REG_IP);
    uintptr_t *known = &described[scatter(address) >> (64 - DESCRIBED_BITS)];
    if (address && __atomic_load_n(known, __ATOMIC_RELAXED) == address)
        return true;
    /* With no data, libunwind on x86-64 makes up a function of one byte. */
    unw_proc_info_t info;
    if (lib.get_proc_info(&cursor, &info) != 0 || info.end_ip <= info.start_ip + 1)
        return false;
    __atomic_store_n(known, address, __ATOMIC_RELAXED);
    return true;
}

/* On aarch64 a signal frame has no unwind data, and libunwind knows it by its code. */
static bool is_bare_signal_frame(unw_cursor_t *cursor) {
    return INSTRUCTION_POINTER != (int)UNW_REG_IP && lib.is_signal_frame(cursor) > 0;
}

size_t unwinder_backtrace(uintptr_t stack_pointer, uintptr_t *addresses, size_t room, bool *cut) {
    unw_context_t context;
    unw_cursor_t cursor;
    (void)GET_CONTEXT(&context);
    int stepped = lib.init_local(&cursor, &context) == 0 ? 1 : -1;
    while (stepped > 0 && value_of(&cursor, UNW_REG_SP) != stack_pointer)
        stepped = lib.step(&cursor);
    size_t count = 0;
    while (stepped > 0 && count < room) {
        addresses[count++] = plain_address(value_of(&cursor, UNW_REG_IP));
        stepped = has_unwind_data(cursor) || is_bare_signal_frame(&cursor) ? lib.step(&cursor) : -1;
    }
    *cut = stepped != 0;
    return count;
}
