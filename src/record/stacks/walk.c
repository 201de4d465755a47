#include "record/stacks/walk.h"

#include "record/front.h"
#include "record/python/python.h"
#include "record/stacks/lost_pointer.h"
#include "record/stacks/spans.h"
#include "record/stacks/trail.h"

/* By the next walk the program may have driven all this out of the caches. A walk would wait for
 * each word in turn, but mostly needs those that the last one did. */
static void prefetch_last_walk(const Walk *walk) {
    for (const WalkedFrame *frame = walk->frames; frame < walk->frames + walk->count; frame++) {
        __builtin_prefetch((const void *)frame->return_slot);
        __builtin_prefetch(frame->span);
        __builtin_prefetch(&walk->interned[frame - walk->frames]);
    }
}

static void walk_from(Walk *walk, WalkedFrame innermost, bool interrupted) {
    walk->frames[0] = innermost;
    walker_go(walk, walk->frames, interrupted);
}

/* Field by field, since a copy of a struct that has just been written stalls the processor. */
INLINE void walk_from_caller(Walk *walk, Entry entry) {
    WalkedFrame *caller = walk->frames;
    caller->address = plain_address(entry.record[1]);
    caller->stack_pointer = entry.stack_pointer;
    caller->return_slot = (uintptr_t)(entry.record + 1);
    caller->pointer = (Location){PLACE_SLOT, (uintptr_t)entry.record};
    walker_go(walk, caller, false);
}

static COLD void read_registers_at(Walk *walk, Entry entry) {
    walk_from_caller(walk, THIS_ENTRY);
    const WalkedFrame *frame = walk->frames, *end = frame + walk->count;
    while (frame < end && frame->stack_pointer != entry.stack_pointer)
        frame++;
    bool found = frame < end;
    for (size_t i = 1; found && i < KEPT_COUNT; i++)
        found =
            walker_register(walk, frame, kept_registers[i], &walk->registers[kept_registers[i]]);
    walk->has_registers = found;
}

/* Saves all registers, so that our frames hold every one that the wrapper's caller had. */
static COLD void recover_registers(Walk *walk, Entry entry) {
    __builtin_unwind_init();
    read_registers_at(walk, entry);
    __asm__ volatile("" ::: "memory"); /* no tail call */
}

void walk_from_entry(Walk *walk, Entry entry) {
    walk->trusting = true;
    walk->has_registers = false;
    memory_trust(&walk->memory, 0, UINTPTR_MAX);
    walk_from_caller(walk, entry);
    unsigned missing = walker_missing_register(walk);
    if (UNLIKELY(missing != STACK_POINTER && missing != FRAME_POINTER)) {
        recover_registers(walk, entry);
        walk_from_caller(walk, entry);
    }
}

void walk_to_trail(Walk *walk, Entry entry, CallTrail *trail) {
    trail_check(trail);
    walk->trail = trail;
    walk_from_entry(walk, entry);
    walk->trail = NULL;
    if (walk->outer + walk->count > IMAGE_MAX_FRAMES)
        walk_from_entry(walk, entry);
}

void walk_interrupted(Walk *walk, const ucontext_t *context) {
    uintptr_t address, *registers = walk->registers;
    memcpy(&address, (const char *)context + CONTEXT_ADDRESS, sizeof address);
    __builtin_prefetch(spans_bucket(address));
    prefetch_last_walk(walk);
    __builtin_prefetch(__atomic_load_n(spans_bucket(address), __ATOMIC_RELAXED));
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        memcpy(&registers[i], (const char *)context + context_offset(i), sizeof *registers);
    walk->trusting = false;
    walk->has_registers = true;
    own_stack_reach(&walk->own_stack, registers[STACK_POINTER]);
    memory_trust(&walk->memory, walk->own_stack.floor, walk->own_stack.top);
    if (spans_may_be_locked(address, registers, &walk->memory)) {
        walk->count = 0;
        walk->joined = NULL;
        return;
    }
    walk_from(walk,
              (WalkedFrame){.address = address + 1,
                            .stack_pointer = registers[STACK_POINTER],
                            .pointer = {PLACE_SUM, registers[FRAME_POINTER]}},
              true);
    walk->joined = python_is_present() ? python_join(walk, pthread_self()) : NULL;
}

static pthread_t handle_of(pid_t id) {
    for (const ProgramThread *each = front->first_thread(); each; each = each->next)
        if (__atomic_load_n(&each->id, __ATOMIC_ACQUIRE) == id)
            return __atomic_load_n(&each->handle, __ATOMIC_RELAXED);
    return 0;
}

void walk_blocked(Walk *walk, pid_t id, uintptr_t stack_pointer, uintptr_t address) {
    walk->trusting = walk->has_registers = false;
    memory_trust(&walk->memory, 0, 0);
    walk_from(walk, (WalkedFrame){.address = address + 1, .stack_pointer = stack_pointer}, true);
    if (walker_missing_register(walk) == FRAME_POINTER &&
        walk->frames[walk->count - 1].pointer.kind == PLACE_LOST)
        search_for_frame_pointer(walk);
    walk->joined = python_is_present() ? python_join(walk, handle_of(id)) : NULL;
}
