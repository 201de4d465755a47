/* Recognises the Python frames of an MPI call, as a Route does its native ones. Many lines of a
 * script share one route, so a call goes by its route and by where each Python frame stands. */
#include "record/python/join.h"
#include "record/stacks/walk.h"

typedef struct {
    uintptr_t code, instruction;
    Ref function;
} Position;

typedef struct PythonCall {
    const Route *route;
    struct PythonCall *next; /* that followed it last time */
    uint64_t freed;          /* codes_freed(), when its functions were last known to be right */
    Ref path;
    uint16_t count, step_count;
    bool cut;
    const uintptr_t *entry; /* if it has steps, which hold only for a stack at the same place */
    struct PythonCall *older;
    Position positions[]; /* and after them, the steps of the frames that are beyond the route */
} PythonCall;

typedef struct {
    const Route *route;
    uintptr_t innermost;
    const uintptr_t *entry;
} CallKey;

static size_t call_bytes(size_t count, size_t step_count) {
    return sizeof(PythonCall) + count * sizeof(Position) + (step_count + 1) * sizeof(Step);
}

INLINE Step *steps_of(const PythonCall *call) { return (Step *)(call->positions + call->count); }

void python_forget_paths(Walk *walk) {
    PythonWalk *own = walk->python;
    if (!own)
        return;
    table_clear(&own->calls);
    own->last_call = NULL;
    for (PythonCall *call; (call = own->newest_call);) {
        own->newest_call = call->older;
        store_release(call, call_bytes(call->count, call->step_count));
    }
}

static __attribute__((noinline)) bool has_same_steps(const PythonCall *call,
                                                     const uintptr_t *entry) {
    return call->entry == entry &&
           first_mismatch(steps_of(call)) == steps_of(call) + call->step_count;
}

INLINE uintptr_t frame_word(uintptr_t frame, uint32_t offset) {
    return *(const uintptr_t *)(frame + offset);
}

/* An instruction whose address lies inside its code object tells which code that is. */
INLINE bool has_same_positions(const PythonCall *call, uintptr_t frame, bool is_inside_code) {
    uintptr_t mask = is_inside_code ? UINTPTR_MAX : instruction_mask();
    const __typeof__(python.layout.frame) fields = python.layout.frame;
#pragma GCC unroll 4
    for (const Position *known = call->positions; known < call->positions + call->count; known++) {
        if (SELDOM(!frame || (!is_inside_code && frame_word(frame, fields.code) != known->code) ||
                   (frame_word(frame, fields.instruction) & mask) != known->instruction))
            return false;
        frame = frame_word(frame, fields.caller);
    }
    return (frame != 0) == call->cut;
}

INLINE bool stands_at(const void *item, const void *given) {
    const PythonCall *call = item;
    const CallKey *key = given;
    return call->route == key->route &&
           (python.layout.code.instructions && !python.layout.code.copies
                ? has_same_positions(call, key->innermost, true)
                : has_same_positions(call, key->innermost, false)) &&
           (LIKELY(!call->step_count) || has_same_steps(call, key->entry));
}

static uint64_t hash_key(const CallKey *key) {
    const __typeof__(python.layout.frame) fields = python.layout.frame;
    uint64_t hash = (uintptr_t)key->route;
    size_t left = most_python_frames();
    for (uintptr_t frame = key->innermost; frame && left--;
         frame = frame_word(frame, fields.caller))
        hash = scatter(hash ^ hash >> 32) + (frame_word(frame, fields.code) << 16) +
               (frame_word(frame, fields.instruction) & instruction_mask());
    return scatter(hash);
}

/* Some code has been freed, and one of these addresses may now be another function's. */
static bool has_same_functions(PythonCall *call) {
    uint64_t freed = codes_freed();
    for (const Position *each = call->positions; each < call->positions + call->count; each++)
        if (each->function &&
            code_remembered(each->code & ~(uintptr_t)REFERENCE_FLAGS) != each->function)
            return false;
    call->freed = freed;
    return true;
}

static void describe_call(PythonCall *call, const Chain *chain, Ref path) {
    call->freed = chain->freed;
    call->path = path;
    for (size_t i = 0; i < call->count; i++) {
        const PythonFrame *frame = &chain->frames[i];
        call->positions[i] = (Position){frame->code, frame->instruction, frame->function};
    }
}

/* A script that keeps compiling code has ever new addresses for the same few paths. */
static PythonCall *add_call(Walk *walk, const CallKey *key) {
    enum { MOST_CALLS = 1 << 13 };
    PythonWalk *own = walk->python;
    size_t count = own->chain.count, step_count = own->outline.step_count;
    if (own->calls.count >= MOST_CALLS)
        python_forget_paths(walk);
    PythonCall *call =
        table_reserve(&own->calls) ? store_allocate(call_bytes(count, step_count)) : NULL;
    if (!call)
        return NULL;
    *call = (PythonCall){key->route,     call,       .count = (uint16_t)count, (uint16_t)step_count,
                         own->chain.cut, key->entry, own->newest_call};
    for (size_t i = 0; i <= step_count; i++)
        steps_of(call)[i] = i < step_count ? own->outline.steps[i] : END_STEP;
    table_add(&own->calls, hash_key(key), call);
    return own->newest_call = call;
}

static void follow_with(PythonWalk *own, PythonCall *call) {
    if (own->last_call)
        own->last_call->next = call;
    own->last_call = call;
}

/* `call` is NULL, or has these positions but other functions. */
static COLD Ref learn(Routes *routes, PythonCall *call, FunctionId function, Entry entry) {
    Walk *walk = routes->walk;
    walk_from_entry(walk, entry);
    const JoinedWalk *joined = python_join(walk, pthread_self());
    if (!joined)
        return paths_overflow(function);
    Ref path = paths_intern_joined(function, joined);
    PythonWalk *own = walk->python;
    CallKey key = {routes->last, own_innermost_frame(), entry.record};
    if (routes->last == routes->unlearnt || own->outline.lacks_steps || own->chain.out_of_room ||
        !key.innermost != !own->chain.count)
        return path;
    if (call ? call->count == own->chain.count : (call = add_call(walk, &key)) != NULL) {
        describe_call(call, &own->chain, path);
        follow_with(own, call);
    }
    return path;
}

static __attribute__((noinline)) Route *search(Routes *routes, FunctionId function, Entry entry) {
    PythonWalk *own = routes->walk->python;
    CallKey key = {routes->last, own_innermost_frame(), entry.record};
    PythonCall *call = table_find(&own->calls, hash_key(&key), stands_at, &key);
    bool is_known = call && (call->freed == codes_freed() || has_same_functions(call));
    if (is_known)
        follow_with(own, call);
    routes->last->path = is_known ? call->path : learn(routes, call, function, entry);
    routes->was_quick = false;
    return routes->last;
}

Route *python_finish_route(Routes *routes, FunctionId function, Entry entry) {
    CallKey key = {.innermost = own_innermost_frame(), entry.record};
    key.route = routes->last;
    PythonWalk *own = routes->walk->python;
    PythonCall *guess = own->last_call ? own->last_call->next : NULL;
    if (SELDOM(!guess || !stands_at(guess, &key) || guess->freed != codes_freed()))
        return search(routes, function, entry);
    own->last_call = guess;
    routes->last->path = guess->path;
    routes->was_quick = true;
    return routes->last;
}
