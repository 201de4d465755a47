#include "record/stacks/routes.h"

#include "base/clock.h"
#include "record/python/python.h"
#include "record/stacks/internal.h"
#include "record/stacks/paths.h"
#include "record/stacks/steps.h"
#include "record/stacks/tools.h"
#include "record/stacks/trail.h"
#include "record/store.h"

/* Routes lie side by side in the order in which they were made, which is that of their use. */
struct RouteBlock {
    struct RouteBlock *previous;
    size_t bytes, used;
};

static size_t route_bytes(size_t steps) {
    return (sizeof(Route) + (steps + 1) * (sizeof(Step) + 1) + sizeof(void *) - 1) &
           -sizeof(void *);
}

bool routes_open(Routes *routes) {
    Walk *walk =
        store_allocate_lasting(sizeof *walk + route_bytes(1) + sizeof(CallTrail), ESSENTIAL);
    if (!walk)
        return false;
    Route *unlearnt = (Route *)(walk + 1);
    unlearnt->function = FUNCTION_COUNT;
    unlearnt->next[0] = unlearnt->next[1] = unlearnt;
    CallTrail *trail = (CallTrail *)((char *)unlearnt + route_bytes(1));
    *routes = (Routes){.last = unlearnt, unlearnt, EMPTY_TABLE, walk, trail};
    return true;
}

void routes_leave_stack(Routes *routes) { routes->trail->count = 0; }

void routes_forget(Routes *routes) {
    routes_leave_stack(routes);
    python_forget_paths(routes->walk);
    table_clear(&routes->known);
    for (struct RouteBlock *block; (block = routes->blocks); store_release(block, block->bytes))
        routes->blocks = block->previous;
    routes->last = routes->unlearnt->next[0] = routes->unlearnt->next[1] = routes->unlearnt;
}

static Route *allocate_route(Routes *routes, size_t bytes) {
    enum { SMALLEST_BLOCK = 1 << 10, LARGEST_BLOCK = 64 << 10 };
    struct RouteBlock *block = routes->blocks;
    if (!block || block->bytes - block->used < bytes) {
        size_t room = block ? 2 * block->bytes : SMALLEST_BLOCK;
        room = (room < LARGEST_BLOCK ? room : LARGEST_BLOCK) + bytes;
        if (!(block = store_allocate(room)))
            return NULL;
        *block = (struct RouteBlock){routes->blocks, room, sizeof *block};
        routes->blocks = block;
    }
    block->used += bytes;
    return (Route *)((char *)block + block->used - bytes);
}

INLINE uint8_t *kinds_of(const Route *route) {
    return (uint8_t *)(route->steps + route->step_count + 1);
}

static Route *add_route(Routes *routes, FunctionId function, Entry entry, uint64_t hash) {
    if (routes->walk->outer)
        walk_from_entry(routes->walk, entry);
    size_t count = steps_count(routes->walk);
    Route *route =
        count && table_reserve(&routes->known) ? allocate_route(routes, route_bytes(count)) : NULL;
    if (!route)
        return NULL;
    *route = (Route){.function = function,
                     .step_count = (uint16_t)count,
                     .next = {route, route},
                     .end = route->steps + count};
    steps_write(routes->walk, route->steps, kinds_of(route));
    route->steps[count] = END_STEP;
    kinds_of(route)[count] = STEP_END;
    table_add(&routes->known, hash, route);
    return route;
}

/* A program with thousands of paths takes most of them a few times. A route for each would cost
 * more time than it saved, and be most of our memory. */
static bool deserves_route(const Routes *routes, Ref path) {
    enum { FEW_ROUTES = 128, FEW_WALKS = 8 };
    if (routes->known.count < FEW_ROUTES || !path)
        return true;
    uint32_t *count = &path_at(path)->walks, walks = __atomic_load_n(count, __ATOMIC_RELAXED);
    if (walks < FEW_WALKS)
        __atomic_store_n(count, walks + 1, __ATOMIC_RELAXED);
    return walks >= FEW_WALKS;
}

static bool comes_from_python(Walk *walk, Entry entry) {
    if (walk->outer)
        walk_from_entry(walk, entry);
    return python_may_be_in(walk);
}

static __attribute__((noinline)) Route *learn(Routes *routes, FunctionId function, Entry entry,
                                              uint64_t hash) {
    bool is_from_python = python_is_present() && comes_from_python(routes->walk, entry);
    Ref path = is_from_python ? 0 : paths_intern(function, routes->walk);
    Route *route = deserves_route(routes, path) ? add_route(routes, function, entry, hash) : NULL;
    if (!route) {
        route = routes->unlearnt;
        route->steps[0] = (Step){entry.record + 1, entry.record[1]};
    }
    route->path = path;
    route->is_from_python = is_from_python;
    route->end = is_from_python ? NULL : route->end; /* so that each call comes to a search */
    route->internal =
        call_is_internal(function, routes->walk) || call_is_tools_own(function, routes->walk);
    return route;
}

INLINE uintptr_t key_of(StepKind kind, const uintptr_t *slot, uintptr_t value) {
    return kind == STEP_RETURN ? plain_address(value) : value - (uintptr_t)slot;
}

/* Whether the stack matches from `step` on, whose slot now lies `shift` bytes away. */
INLINE bool matches_from(const Route *route, const Step *step, intptr_t shift) {
    for (const Step *end = route->steps + route->step_count;; step++) {
        if (!shift)
            step = first_mismatch(step);
        if (step == end)
            return true;
        StepKind kind = kinds_of(route)[step - route->steps];
        const uintptr_t *slot = (const uintptr_t *)((const char *)step->slot + shift);
        if (kind == STEP_POINTER)
            shift = (intptr_t)(*slot - step->expected);
        else if (key_of(kind, slot, *slot) != key_of(kind, step->slot, step->expected))
            return false;
    }
}

typedef struct {
    FunctionId function;
    const uintptr_t *first_slot;
} Wanted;

INLINE bool is_wanted(const void *item, const void *key) {
    const Route *route = item;
    const Wanted *wanted = key;
    return route->function == wanted->function &&
           matches_from(route, route->steps,
                        (const char *)wanted->first_slot - (const char *)route->steps[0].slot);
}

/* The recorder comes to a path's cell only after the call, and it mostly lies right behind. */
INLINE void prefetch_counts(Ref path) {
    enum { LINE_BYTES = 64 };
    for (size_t at = 0; at < sizeof(PathRecord) + sizeof(ImageCell) + LINE_BYTES; at += LINE_BYTES)
        __builtin_prefetch((const char *)record_at(path) + at, 1);
}

static Route *find_by_walk(Routes *routes, FunctionId function, Entry entry) {
    walk_to_trail(routes->walk, entry, routes->trail);
    uint64_t hash = scatter(paths_hash(routes->walk) + ((uint64_t)function << 32));
    __builtin_prefetch(&routes->known.slots[hash >> routes->known.shift]);
    /* Another tool's wrapper may be anywhere in the path. */
    if (!tools_are_loaded())
        trail_keep(routes->trail, routes->walk);
    Route *route =
        table_find(&routes->known, hash, is_wanted, &(Wanted){function, entry.record + 1});
    route = route ? route : learn(routes, function, entry, hash);
    prefetch_counts(route->path);
    return route;
}

static __attribute__((noinline)) Route *search(Routes *routes, FunctionId function, Entry entry,
                                               Route *guess, const Step *mismatch) {
    Wanted wanted = {function, entry.record + 1};
    Route **next = routes->last->next, *other = next[guess == next[0]], *route = guess;
    if (!(mismatch ? matches_from(guess, mismatch, 0) : is_wanted(guess, &wanted))) {
        route = is_wanted(other, &wanted) ? other : find_by_walk(routes, function, entry);
        if (route != next[0] && route != routes->unlearnt) {
            next[1] = next[0];
            next[0] = route;
        }
    }
    routes->last = route;
    if (route->is_from_python)
        python_finish_route(routes, function, entry);
    routes->was_quick = false;
    return route;
}

/* Only a route from Python comes here with all its steps matched. */
Route *routes_search(Routes *routes, FunctionId function, Entry entry, Route *guess,
                     const Step *mismatch) {
    if (mismatch != guess->steps + guess->step_count)
        return search(routes, function, entry, guess, mismatch);
    routes->last = guess;
    return python_finish_route(routes, function, entry);
}

Ticks routes_end_search(Routes *routes, Ticks began) {
    enum { WORTH_TELLING = 1 << 14 }; /* since all threads share the header */
    if (routes->was_quick)
        return began;
    Ticks now = clock_now();
    routes->unbooked += now > began ? now - began : 0;
    if (routes->unbooked >= WORTH_TELLING) {
        store_add_cost(routes->unbooked);
        routes->unbooked = 0;
    }
    return now;
}
