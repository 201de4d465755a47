#include "record/stacks/walker.h"

#include "record/stacks/deduce.h"
#include "record/stacks/spans.h"
#include "record/stacks/trail.h"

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

bool walker_is_return_address(Walk *walk, uintptr_t address) {
    uintptr_t *seen = &walk->after_calls[(scatter(address) >> 32) % LENGTH(walk->after_calls)];
    if (address && *seen == address)
        return true;
    if (!code_follows_call(&walk->memory, address))
        return code_returns_from_signal(&walk->memory, address);
    *seen = address;
    return true;
}

/* A deduction stands only if it leads to a return address. A jump within a function that makes
 * calls leaves the stack aligned otherwise than a tail call does. */
static bool step_out_by_deduction(Walk *walk, WalkedFrame *frame) {
    return !walk->trusting && step_out(walk, frame) &&
           (frame->span->kind == SPAN_DEDUCED || frame[1].stack_pointer % STACK_ALIGNMENT == 0) &&
           walker_is_return_address(walk, frame[1].address);
}

INLINE const Span **guess_by_address(uintptr_t address) {
    static const Span *guesses[1 << 12];
    return &guesses[address % LENGTH(guesses)];
}

/* A sample finds the caches cold, and its frames mostly called as they were the last time. An MPI
 * call walks just the frames of which that is not so. */
INLINE const Span **guess_for(const Walk *walk, const WalkedFrame *frame) {
    return walk->trusting || frame == walk->frames ? guess_by_address(frame->address)
                                                   : (const Span **)&frame[-1].span->last_caller;
}

INLINE const Span *find_span(const Walk *walk, const WalkedFrame *frame, bool interrupted) {
    const Span **guess = guess_for(walk, frame), *span = __atomic_load_n(guess, __ATOMIC_ACQUIRE);
    if (LIKELY(span_serves(span, frame->address, walk->trusting)))
        return span;
    span = spans_find(frame->address, interrupted, walk->trusting);
    __atomic_store_n(guess, span, __ATOMIC_RELEASE);
    return span;
}

/* The short way for a trusting walk, up to a frame that is not plain or not guessed, or that lies
 * as high as `ceiling`. Returns that frame, which has all but its span. */
static __attribute__((noinline)) WalkedFrame *
pass_plain_frames(const Walk *walk, WalkedFrame *frame, uintptr_t ceiling) {
    uintptr_t address = frame->address, top = frame->stack_pointer, pointer = frame->pointer.at;
    for (const WalkedFrame *end = walk->frames + IMAGE_MAX_FRAMES; top < ceiling && frame < end;) {
        const Span *span = __atomic_load_n(guess_by_address(address), __ATOMIC_ACQUIRE);
        if (UNLIKELY(!span_serves(span, address, true) || !span->is_plain))
            break;
        const FrameLayout *layout = &span->layout;
        if (layout->top.base == FRAME_POINTER)
            top = read_foreign(pointer);
        top += (uintptr_t)layout->top.offset;
        if (layout->kept[0].kind == PLACE_SLOT)
            pointer = top + (uintptr_t)layout->kept[0].offset;
        uintptr_t slot = top + (uintptr_t)layout->return_address.offset;
        address = plain_address(read_foreign(slot));
        frame++->span = span;
        *frame = (WalkedFrame){address, NULL, top, slot, {PLACE_SLOT, pointer}};
    }
    return frame;
}

void walker_go(Walk *walk, WalkedFrame *frame, bool interrupted) {
    walk->out_of_room = false;
    walk->outer = 0;
    bool stepped = true;
    for (; stepped; frame++) {
        if (walk->trusting && !interrupted && frame->pointer.kind == PLACE_SLOT)
            frame = pass_plain_frames(walk, frame, trail_lowest(walk->trail));
        /* This marks the outermost frame of some threads and coroutines. */
        if (!frame->address)
            break;
        stepped = frame < walk->frames + IMAGE_MAX_FRAMES;
        if (!stepped)
            break;
        frame->span = find_span(walk, frame, interrupted);
        if (UNLIKELY(!frame->span)) {
            walk->out_of_room = true;
            break;
        }
        if (walk->trail && trail_meets(walk->trail, frame) && frame != walk->frames) {
            walk->outer = walk->trail->count - 1;
            frame++;
            break;
        }
        SpanKind kind = frame->span->kind;
        interrupted = kind == SPAN_SIGNAL;
        if (LIKELY(kind == SPAN_DESCRIBED))
            stepped = step_out(walk, frame);
        else if (kind == SPAN_SIGNAL)
            stepped = step_out_of_handler(walk, frame);
        else
            stepped = (kind == SPAN_DEDUCED || kind == SPAN_TAIL_CALL) &&
                      step_out_by_deduction(walk, frame);
    }
    walk->count = (size_t)(frame - walk->frames);
    walk->cut = walk->out_of_room || (!stepped && frame[-1].span->kind != SPAN_OUTERMOST);
}

unsigned walker_missing_register(const Walk *walk) {
    const Span *last = walk->cut && !walk->out_of_room ? walk->frames[walk->count - 1].span : NULL;
    return last && last->kind == SPAN_DESCRIBED && last->layout.top.kind != PLACE_LOST
               ? last->layout.top.base
               : STACK_POINTER;
}

bool walker_register(Walk *walk, const WalkedFrame *frame, unsigned number, uintptr_t *value) {
    return value_at(walk, locate_register(walk, frame, number, MOST_DETOURS), value);
}
