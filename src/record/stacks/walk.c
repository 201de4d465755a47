#include "record/stacks/walk.h"

#include "record/stacks/deduce.h"
#include "record/stacks/spans.h"

static const Location lost = {PLACE_LOST, 0};

INLINE bool read_word(Walk *walk, uintptr_t address, uintptr_t *value) {
    return memory_read(&walk->memory, value, address, sizeof *value);
}

INLINE bool value_at(Walk *walk, Location location, uintptr_t *value) {
    *value = location.at;
    return location.kind == PLACE_SLOT ? read_word(walk, location.at, value)
                                       : location.kind == PLACE_SUM;
}

INLINE Location in_signal_frame(const WalkedFrame *frame, size_t offset) {
    return (Location){PLACE_SLOT, frame->stack_pointer + CONTEXT_IN_SIGNAL_FRAME + offset};
}

static Location locate(Walk *walk, const WalkedFrame *frame, Place place, int detours);

/* Few frames need any register but the two pointers, so the others are traced back on demand. */
/* NOLINTNEXTLINE(misc-no-recursion): `detours` bounds it */
static Location locate_register(Walk *walk, const WalkedFrame *frame, unsigned number,
                                int detours) {
    size_t kept = 0;
    while (kept < KEPT_COUNT && kept_registers[kept] != number)
        kept++;
    while (frame != walk->frames) {
        const Span *span = (--frame)->span;
        if (span->kind == SPAN_SIGNAL)
            return in_signal_frame(frame, context_offset(number));
        if (kept == KEPT_COUNT || !detours)
            return lost;
        if (!place_is_register(span->layout.kept[kept], number))
            return locate(walk, frame, span->layout.kept[kept], detours - 1);
    }
    return walk->has_registers ? (Location){PLACE_SUM, walk->registers[number]} : lost;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static Location locate(Walk *walk, const WalkedFrame *frame, Place place, int detours) {
    if (place.kind == PLACE_LOST)
        return lost;
    uintptr_t base = frame[place.base == TOP].stack_pointer, word;
    if (place.base != TOP && place.base != STACK_POINTER &&
        !value_at(walk,
                  place.base == FRAME_POINTER ? frame->pointer
                                              : locate_register(walk, frame, place.base, detours),
                  &base))
        return lost;
    uintptr_t at = (base >> place.cleared_bits << place.cleared_bits) + (uintptr_t)place.offset;
    if (!place.addend)
        return (Location){place.kind, at};
    return read_word(walk, at, &word) ? (Location){PLACE_SUM, word + (uintptr_t)place.addend}
                                      : lost;
}

enum { MOST_DETOURS = 3 };

INLINE Location locate_saved(Walk *walk, const WalkedFrame *frame, Place place) {
    if (LIKELY(place_is(place, PLACE_SLOT, TOP)))
        return (Location){PLACE_SLOT, frame[1].stack_pointer + (uintptr_t)place.offset};
    return locate(walk, frame, place, MOST_DETOURS);
}

/* Fills in the frame that follows `frame`, but for its span. */
INLINE bool step_out(Walk *walk, WalkedFrame *frame) {
    const FrameLayout *layout = &frame->span->layout;
    WalkedFrame *caller = frame + 1;
    if (LIKELY(place_is(layout->top, PLACE_SUM, STACK_POINTER)))
        caller->stack_pointer = frame->stack_pointer + (uintptr_t)layout->top.offset;
    else if (!value_at(walk, locate(walk, frame, layout->top, MOST_DETOURS),
                       &caller->stack_pointer))
        return false;
    caller->pointer = place_is_register(layout->kept[0], FRAME_POINTER)
                          ? frame->pointer
                          : locate_saved(walk, frame, layout->kept[0]);
    Location slot = locate_saved(walk, frame, layout->return_address);
    caller->return_slot = slot.at;
    bool found = value_at(walk, slot, &caller->address);
    caller->address = plain_address(caller->address);
    return found;
}

static bool step_out_of_handler(Walk *walk, WalkedFrame *frame) {
    WalkedFrame *caller = frame + 1;
    caller->pointer = in_signal_frame(frame, context_offset(FRAME_POINTER));
    caller->return_slot = in_signal_frame(frame, CONTEXT_ADDRESS).at;
    bool found = read_word(walk, caller->return_slot, &caller->address) &&
                 value_at(walk, in_signal_frame(frame, context_offset(STACK_POINTER)),
                          &caller->stack_pointer);
    caller->address++;
    return found;
}

static bool is_return_address(Walk *walk, uintptr_t address) {
    uintptr_t *seen = &walk->after_calls[(scatter(address) >> 32) % LENGTH(walk->after_calls)];
    if (address && *seen == address)
        return true;
    if (!code_follows_call(&walk->memory, address))
        return code_returns_from_signal(&walk->memory, address);
    *seen = address;
    return true;
}

static bool step_out_by_deduction(Walk *walk, WalkedFrame *frame) {
    return !walk->trusting && step_out(walk, frame) && is_return_address(walk, frame[1].address);
}

/* Goes on from `frame`, which has all but its span. */
static void walk_on(Walk *walk, WalkedFrame *frame, bool interrupted) {
    bool stepped = true;
    /* A return address of zero marks the outermost frame of some threads and coroutines. */
    for (; stepped && frame->address; frame++) {
        stepped = frame < walk->frames + IMAGE_MAX_FRAMES;
        if (!stepped)
            break;
        frame->span = spans_find(frame->address, interrupted);
        if (UNLIKELY(!frame->span)) {
            walk->out_of_room = true;
            break;
        }
        SpanKind kind = frame->span->kind;
        interrupted = kind == SPAN_SIGNAL;
        if (LIKELY(kind == SPAN_DESCRIBED))
            stepped = step_out(walk, frame);
        else if (kind == SPAN_SIGNAL)
            stepped = step_out_of_handler(walk, frame);
        else
            stepped = kind == SPAN_DEDUCED && step_out_by_deduction(walk, frame);
    }
    walk->count = (size_t)(frame - walk->frames);
    walk->cut = walk->out_of_room || (!stepped && frame[-1].span->kind != SPAN_OUTERMOST);
}

/* By the next sample the program has driven all this out of the caches. A walk would wait for each
 * word in turn, but mostly needs those that the last one did. */
static void prefetch_last_walk(const Walk *walk) {
    for (const WalkedFrame *frame = walk->frames; frame < walk->frames + walk->count; frame++) {
        __builtin_prefetch((const void *)frame->return_slot);
        __builtin_prefetch(spans_bucket(frame->address - 1));
        __builtin_prefetch(frame->span);
        __builtin_prefetch(&walk->interned[frame - walk->frames]);
    }
}

static void walk_from(Walk *walk, WalkedFrame innermost, bool interrupted) {
    walk->out_of_room = false;
    walk->frames[0] = innermost;
    walk_on(walk, walk->frames, interrupted);
}

/* The register by which the last frame would have been found, if the walk ended for want of it. */
static unsigned missing_register(const Walk *walk) {
    const Span *last = walk->cut && !walk->out_of_room ? walk->frames[walk->count - 1].span : NULL;
    return last && last->kind == SPAN_DESCRIBED && last->layout.top.kind != PLACE_LOST
               ? last->layout.top.base
               : STACK_POINTER;
}

static WalkedFrame caller_of(Entry entry) {
    return (WalkedFrame){.address = plain_address(entry.record[1]),
                         .stack_pointer = entry.stack_pointer,
                         .return_slot = (uintptr_t)(entry.record + 1),
                         .pointer = {PLACE_SLOT, (uintptr_t)entry.record}};
}

static COLD void read_registers_at(Walk *walk, Entry entry) {
    walk_from(walk, caller_of(THIS_ENTRY), false);
    const WalkedFrame *frame = walk->frames, *end = frame + walk->count;
    while (frame < end && frame->stack_pointer != entry.stack_pointer)
        frame++;
    bool found = frame < end;
    for (size_t i = 1; found && i < KEPT_COUNT; i++)
        found = value_at(walk, locate_register(walk, frame, kept_registers[i], MOST_DETOURS),
                         &walk->registers[kept_registers[i]]);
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
    walk_from(walk, caller_of(entry), false);
    unsigned missing = missing_register(walk);
    if (UNLIKELY(missing != STACK_POINTER && missing != FRAME_POINTER)) {
        recover_registers(walk, entry);
        walk_from(walk, caller_of(entry), false);
    }
}

void walk_interrupted(Walk *walk, const ucontext_t *context) {
    prefetch_last_walk(walk);
    uintptr_t address, *registers = walk->registers;
    memcpy(&address, (const char *)context + CONTEXT_ADDRESS, sizeof address);
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        memcpy(&registers[i], (const char *)context + context_offset(i), sizeof *registers);
    walk->trusting = false;
    walk->has_registers = true;
    own_stack_reach(&walk->own_stack, registers[STACK_POINTER]);
    memory_trust(&walk->memory, walk->own_stack.floor, walk->own_stack.top);
    walk_from(walk,
              (WalkedFrame){.address = address + 1,
                            .stack_pointer = registers[STACK_POINTER],
                            .pointer = {PLACE_SUM, registers[FRAME_POINTER]}},
              true);
}

/* Spares most numbers a system call. */
static bool may_be_code(uintptr_t word) { return word >> 16 && !(word >> 48); }

/* A frame pointer points at a record whose second word is the return address. Earlier calls have
 * left such words in the frame, so the call before it must lead to this function. If that call is
 * through a pointer, or by way of a tail call, the record must be where the prologue put it. */
static bool may_be_record(Walk *walk, const Span *span, uintptr_t record, bool expected) {
    uintptr_t word;
    if (!read_word(walk, record + sizeof word, &word) || !may_be_code(word = plain_address(word)))
        return false;
    return expected ? is_return_address(walk, word)
                    : code_callee(&walk->memory, word) == span->function;
}

static void search_for_pointer(Walk *walk, WalkedFrame *frame) {
    enum { ROOM_FOR_ARGUMENTS = 256, FARTHEST = 256 << 10 };
    uintptr_t lowest =
        frame->stack_pointer + deduce_pointer_height(&walk->memory, frame->span->function);
    for (uintptr_t rise = 0; rise < FARTHEST && walk->cut; rise += STACK_ALIGNMENT) {
        if (!may_be_record(walk, frame->span, lowest + rise, rise <= ROOM_FOR_ARGUMENTS))
            continue;
        frame->pointer = (Location){PLACE_SUM, lowest + rise};
        walk_on(walk, frame, frame == walk->frames);
    }
    if (walk->cut)
        walk->count = (size_t)(frame - walk->frames) + 1;
}

void walk_blocked(Walk *walk, uintptr_t stack_pointer, uintptr_t address) {
    walk->trusting = walk->has_registers = false;
    memory_trust(&walk->memory, 0, 0);
    walk_from(walk, (WalkedFrame){.address = address + 1, .stack_pointer = stack_pointer}, true);
    if (missing_register(walk) == FRAME_POINTER &&
        walk->frames[walk->count - 1].pointer.kind == PLACE_LOST)
        search_for_pointer(walk, &walk->frames[walk->count - 1]);
}
