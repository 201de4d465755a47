#include "record/stacks/unwinder.h"

#include <dlfcn.h>

#define TEXT_OF(name) #name
#define SYMBOL_OF(macro) TEXT_OF(macro)

#if defined(__x86_64__)
#define FRAME_POINTER UNW_X86_64_RBP
#define STACK_POINTER_IN(context) (context).uc_mcontext.gregs[REG_RSP]
#define ADDRESS_IN(context) (context).uc_mcontext.gregs[REG_RIP]
#define REGISTERS_IN(context) (context).uc_mcontext.gregs
#define CONTEXT_FUNCTIONS(each) each(getcontext, unw_tdep_getcontext)
#define GET_CONTEXT lib.getcontext
/* The registers that survive a call, as libunwind and as a context number them. */
static const int preserved[][2] = {{UNW_X86_64_RBX, REG_RBX}, {UNW_X86_64_RBP, REG_RBP},
                                   {UNW_X86_64_R12, REG_R12}, {UNW_X86_64_R13, REG_R13},
                                   {UNW_X86_64_R14, REG_R14}, {UNW_X86_64_R15, REG_R15}};
#elif defined(__aarch64__)
#define FRAME_POINTER UNW_AARCH64_X29
#define STACK_POINTER_IN(context) (context).uc_mcontext.sp
#define ADDRESS_IN(context) (context).uc_mcontext.pc
#define REGISTERS_IN(context) (context).uc_mcontext.regs
#define CONTEXT_FUNCTIONS(each)
#define GET_CONTEXT unw_getcontext
static const int preserved[][2] = {{19, 19}, {20, 20}, {21, 21}, {22, 22}, {23, 23}, {24, 24},
                                   {25, 25}, {26, 26}, {27, 27}, {28, 28}, {29, 29}, {30, 30}};
#else
#error "mpiprof supports x86-64 and aarch64"
#endif

#define LIBUNWIND_SYMBOLS(each)                                                                    \
    CONTEXT_FUNCTIONS(each)                                                                        \
    each(init_local, unw_init_local) each(step, unw_step) each(get_reg, unw_get_reg)               \
        each(get_save_loc, unw_get_save_loc) each(get_proc_info, unw_get_proc_info)                \
            each(flush_cache, unw_flush_cache) each(local_addr_space, unw_local_addr_space)

static struct {
#define AS_FIELD(field, symbol) __typeof__(symbol) *field;
    LIBUNWIND_SYMBOLS(AS_FIELD)
    bool loaded;
} lib;

const char *unwinder_load(void) {
    void *handle = dlopen("libunwind.so.8", RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return dlerror();
#define LOAD(field, symbol)                                                                        \
    lib.field = dlsym(handle, SYMBOL_OF(symbol));                                                  \
    if (!lib.field)                                                                                \
        return dlerror();
    LIBUNWIND_SYMBOLS(LOAD)
    lib.loaded = true;
    return NULL;
}

bool unwinder_is_loaded(void) { return lib.loaded; }

/* Addresses known to have unwind data. libunwind does not cache that answer, and on aarch64 it
 * reads /proc/self/maps for each. Threads share the table: any one word of it is true alone. */
enum { DESCRIBED_BITS = 8 };
static uintptr_t described[1 << DESCRIBED_BITS];

void unwinder_forget_code(void) {
    for (size_t i = 0; i < LENGTH(described); i++)
        __atomic_store_n(&described[i], 0, __ATOMIC_RELAXED);
    if (lib.loaded)
        lib.flush_cache(*lib.local_addr_space, 0, 0);
}

void unwinder_run(void (*walk)(Unwinder *unwinder, void *context), void *context) {
    Unwinder unwinder;
    (void)GET_CONTEXT(&unwinder.context);
    if (lib.init_local(&unwinder.cursor, &unwinder.context) == 0)
        walk(&unwinder, context);
}

static uintptr_t value_of(unw_cursor_t *cursor, int reg) {
    unw_word_t value = 0;
    lib.get_reg(cursor, reg, &value);
    return value;
}

static uintptr_t slot_of(unw_cursor_t *cursor, int reg) {
    unw_save_loc_t place;
    bool known = lib.get_save_loc(cursor, reg, &place) == 0 && place.type == UNW_SLT_MEMORY;
    return known ? place.u.addr : 0;
}

static uintptr_t word_at(uintptr_t address) { return *(const uintptr_t *)address; }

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

bool unwinder_seek(Unwinder *unwinder, uintptr_t address, uintptr_t stack_pointer) {
    while (value_of(&unwinder->cursor, UNW_REG_SP) < stack_pointer)
        if (lib.step(&unwinder->cursor) <= 0)
            return false;
    return value_of(&unwinder->cursor, UNW_REG_SP) == stack_pointer &&
           plain_address(value_of(&unwinder->cursor, UNW_REG_IP)) == address;
}

/* libunwind does not tell which register locates a frame, so step over the frame again with the
 * stack pointer a little lower, and see whether its top moves too. */
static bool follows_stack_pointer(Unwinder *unwinder, uintptr_t top) {
    enum { NUDGE = 16 };
    unw_cursor_t *frame = &unwinder->cursor, trial;
    unw_context_t context = unwinder->context;
    for (size_t i = 0; i < LENGTH(preserved); i++)
        REGISTERS_IN(context)[preserved[i][1]] = value_of(frame, preserved[i][0]);
    ADDRESS_IN(context) = value_of(frame, UNW_REG_IP);
    STACK_POINTER_IN(context) = value_of(frame, UNW_REG_SP) - NUDGE;
    return lib.init_local(&trial, &context) == 0 && lib.step(&trial) >= 0 &&
           value_of(&trial, UNW_REG_SP) == top - NUDGE;
}

#if defined(__x86_64__)
static uintptr_t return_slot_of(unw_cursor_t *caller) {
    return value_of(caller, UNW_REG_SP) - sizeof(uintptr_t);
}

/* GCC, when it realigns a frame of varying size, pushes the top among the saved registers. */
static void locate_by_pointer(FrameLayout *layout, uintptr_t bottom, uintptr_t pointer,
                              uintptr_t top) {
    if (top == pointer + 2 * sizeof(uintptr_t)) {
        layout->shape = FRAME_POINTED;
        layout->top = (int64_t)(top - pointer);
        return;
    }
    for (size_t i = 1; i <= LENGTH(preserved) + 1; i++) {
        uintptr_t slot = pointer - i * sizeof(uintptr_t);
        if (slot >= bottom && word_at(slot) == top) {
            layout->shape = FRAME_REALIGNED;
            layout->top = (int64_t)(slot - pointer);
            return;
        }
    }
}
#else
static uintptr_t return_slot_of(unw_cursor_t *caller) { return slot_of(caller, UNW_AARCH64_X30); }

static void locate_by_pointer(FrameLayout *layout, uintptr_t bottom, uintptr_t pointer,
                              uintptr_t top) {
    (void)bottom;
    layout->shape = FRAME_POINTED;
    layout->top = (int64_t)(top - pointer);
}
#endif

FrameLayout unwinder_layout(Unwinder *unwinder) {
    unw_cursor_t *frame = &unwinder->cursor, caller = *frame;
    if (!has_unwind_data(*frame))
        return (FrameLayout){.shape = FRAME_NO_DATA};
    int stepped = lib.step(&caller);
    if (stepped <= 0)
        return (FrameLayout){.shape = stepped ? FRAME_NO_DATA : FRAME_OUTERMOST};

    uintptr_t bottom = value_of(frame, UNW_REG_SP), top = value_of(&caller, UNW_REG_SP);
    uintptr_t return_slot = return_slot_of(&caller), pointer_slot = slot_of(&caller, FRAME_POINTER);
    FrameLayout layout = {.shape = FRAME_IRREGULAR,
                          .return_slot = (int64_t)(return_slot - top),
                          .pointer_slot = (int64_t)(pointer_slot - top),
                          .saves_pointer = pointer_slot >= bottom && pointer_slot < top};
    if (return_slot < bottom || return_slot >= top ||
        plain_address(word_at(return_slot)) != plain_address(value_of(&caller, UNW_REG_IP)) ||
        (!layout.saves_pointer && pointer_slot != slot_of(frame, FRAME_POINTER)))
        return layout;
    if (follows_stack_pointer(unwinder, top)) {
        layout.shape = FRAME_FIXED;
        layout.top = (int64_t)(top - bottom);
    } else if (layout.saves_pointer && pointer_slot == value_of(frame, FRAME_POINTER)) {
        locate_by_pointer(&layout, bottom, pointer_slot, top);
    }
    return layout;
}

size_t unwinder_callers(Unwinder *unwinder, uintptr_t *addresses, size_t room, bool *cut) {
    for (size_t count = 0;; count++) {
        int stepped = has_unwind_data(unwinder->cursor) ? lib.step(&unwinder->cursor) : -1;
        if (stepped <= 0 || count == room) {
            *cut = stepped != 0;
            return count;
        }
        addresses[count] = plain_address(value_of(&unwinder->cursor, UNW_REG_IP));
    }
}
