#include "record/python/chain.h"

#include "record/python/objects.h"

static uintptr_t innermost_frame(Memory *memory, uintptr_t thread_state) {
    uintptr_t frame = word_at(memory, thread_state + python.layout.thread.frame);
    return frame && python.layout.has_c_frames
               ? word_at(memory, frame + python.layout.frame_in_c_frame)
               : frame;
}

/* A new thread's state bears its parent's handle until it starts, but has no frame. */
static uintptr_t frame_if_of(Memory *memory, uintptr_t thread_state, pthread_t thread) {
    const PythonLayout *layout = &python.layout;
    if (!thread_state || word_at(memory, thread_state + layout->thread.handle) != thread)
        return 0;
    uintptr_t frame = innermost_frame(memory, thread_state);
    return frame && layout->has_base_frame && !word_at(memory, frame + layout->frame.caller)
               ? 0
               : frame;
}

/* Other threads may be changing the lists, so any pointer in them may be stale. */
static uintptr_t find_innermost_frame(Chain *chain, pthread_t thread) {
    enum { MOST_STEPS = 1 << 12 };
    const PythonLayout *layout = &python.layout;
    Memory *memory = &chain->memory;
    uintptr_t frame = frame_if_of(memory, chain->thread_state, thread);
    if (frame)
        return frame;
    size_t steps = 0;
    for (uintptr_t each = word_at(memory, python.runtime + layout->runtime.first_interpreter);
         each && steps++ < MOST_STEPS; each = word_at(memory, each + layout->interpreter.next))
        for (uintptr_t state = word_at(memory, each + layout->interpreter.first_thread);
             state && steps++ < MOST_STEPS; state = word_at(memory, state + layout->thread.next))
            if ((frame = frame_if_of(memory, state, thread))) {
                chain->thread_state = state;
                return frame;
            }
    return 0;
}

/* Moves `at` on to the caller. */
static bool read_frame(Memory *memory, uintptr_t *at, PythonFrame *frame) {
    const PythonLayout *layout = &python.layout;
    uintptr_t address = *at;
    uint8_t entry = 1;
    *frame = (PythonFrame){.code = word_at(memory, address + layout->frame.code),
                           word_at(memory, address + layout->frame.instruction)};
    frame->instruction &= instruction_mask();
    if (!memory_read(memory, at, address + layout->frame.caller, sizeof *at) ||
        (layout->frame.entry && !memory_read(memory, &entry, address + layout->frame.entry, 1)) ||
        (layout->frame.copy &&
         !memory_read(memory, &frame->copy, address + layout->frame.copy, sizeof frame->copy)))
        return false;
    frame->is_mark = layout->entry_mark == ENTRY_HAS_OWNER && entry >= OWNED_BY_C;
    frame->is_entry = layout->entry_mark == ENTRY_HAS_OWNER
                          ? frame->is_mark && (*at || !layout->has_base_frame)
                          : entry;
    return true;
}

static bool read_frames(Chain *chain, uintptr_t at) {
    while (at && chain->count < most_python_frames())
        if (!read_frame(&chain->memory, &at, &chain->frames[chain->count++]))
            return false;
    chain->cut = at;
    return true;
}

/* Without the GIL, each thread may have its own copy of the instructions. The array of those starts
 * with its length. */
static int64_t instruction_offset(Memory *memory, const PythonFrame *frame, uintptr_t code) {
    enum { WORD_BYTES = 2 };
    const PythonLayout *layout = &python.layout;
    if (!layout->code.instructions)
        return (int64_t)(int32_t)frame->instruction *
               (layout->line_format == LINES_BY_START ? 1 : WORD_BYTES);
    uintptr_t first = code + layout->code.instructions;
    if (frame->copy)
        first = word_at(memory, word_at(memory, code + layout->code.copies) +
                                    (1 + (uintptr_t)frame->copy) * sizeof first);
    return (int64_t)(frame->instruction - first);
}

/* A sample may catch the innermost frame just after its code has been freed. */
static bool find_function(Chain *chain, PythonFrame *frame, uintptr_t code, bool is_call) {
    if (!is_call && (frame->function = code_remembered(code)))
        return true;
    if (!code_read(&chain->memory, code, &chain->names, is_call ? DETAIL : SPARE, &frame->function))
        return false;
    if (frame->function && (is_call || frame != chain->frames || !chain->follows_death))
        code_remember(code, frame->function, chain->freed);
    return true;
}

static bool find_line(Chain *chain, PythonFrame *frame, bool is_call) {
    enum { BEFORE_FIRST = -2, LONGEST_CODE = 1 << 28 };
    uintptr_t code = frame->code & ~(uintptr_t)REFERENCE_FLAGS;
    if (!find_function(chain, frame, code, is_call))
        return false;
    chain->out_of_room |= !frame->function;
    if (!frame->function || ((const ScriptFunction *)record_at(frame->function))->is_hidden)
        return true;
    int64_t offset = instruction_offset(&chain->memory, frame, code);
    frame->line = function_line(frame->function, (int32_t)offset);
    return offset >= BEFORE_FIRST && offset < LONGEST_CODE;
}

/* The frames mostly lie together, so they are read first, in few system calls. */
static void read_from(Chain *chain, uintptr_t innermost, bool is_call) {
    bool is_sound = read_frames(chain, innermost);
    for (PythonFrame *frame = chain->frames; is_sound && frame < chain->frames + chain->count;
         frame++)
        is_sound = frame->is_mark || find_line(chain, frame, is_call);
    if (!is_sound) {
        chain->count = 0;
        chain->cut = chain->out_of_room = false;
    }
}

static void begin(Chain *chain) {
    uint64_t freed = codes_freed();
    chain->count = 0;
    chain->cut = chain->out_of_room = false;
    chain->follows_death = freed != chain->freed;
    chain->freed = freed;
}

/* An interpreter may differ from the version that it claims to be, so it is read through the
 * kernel until one whole chain has made sense. */
void chain_read_own(Chain *chain) {
    bool reads_directly = __atomic_load_n(&python.is_proven, __ATOMIC_RELAXED);
    begin(chain);
    memory_trust(&chain->memory, 0, reads_directly ? UINTPTR_MAX : 0);
    if (reads_directly) {
        read_from(chain, own_innermost_frame(), true);
        return;
    }
    read_from(chain, frame_if_of(&chain->memory, python.own_thread_state(), pthread_self()), true);
    if (chain->count)
        __atomic_store_n(&python.is_proven, true, __ATOMIC_RELAXED);
}

void chain_read_any(Chain *chain, pthread_t thread, const Memory *stack) {
    begin(chain);
    memory_trust(&chain->memory, stack ? stack->start : 0, stack ? stack->end : 0);
    read_from(chain, find_innermost_frame(chain, thread), false);
}
