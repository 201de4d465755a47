#include "record/stacks/routes.h"

#include "base/clock.h"
#include "record/stacks/internal.h"
#include "record/stacks/paths.h"
#include "record/stacks/tools.h"
#include "record/store.h"

/* A route with no parent is found by its function and first return address. */
typedef struct {
    Route *parent;
    uintptr_t key;
    size_t step;
    FunctionId function;
} Fork;

static const uintptr_t never_one;
static const Step end_step = {&never_one, 1};

static size_t route_bytes(size_t steps) { return sizeof(Route) + (steps + 1) * (sizeof(Step) + 1); }

static void release_route(void *item) {
    Route *route = item;
    store_release(route, route_bytes((size_t)(route->end - route->steps)));
}

bool routes_open(Routes *routes) {
    Walk *walk = store_allocate_lasting(sizeof *walk + route_bytes(1), ESSENTIAL);
    if (!walk)
        return false;
    Route *unlearnt = (Route *)(walk + 1);
    unlearnt->function = FUNCTION_COUNT;
    unlearnt->next[0] = unlearnt->next[1] = unlearnt;
    *routes = (Routes){unlearnt, unlearnt, EMPTY_TABLE, walk};
    return true;
}

void routes_forget(Routes *routes) {
    table_clear(&routes->forks, release_route);
    routes->last = routes->unlearnt->next[0] = routes->unlearnt->next[1] = routes->unlearnt;
}

INLINE uint64_t fork_hash(const Fork *fork) {
    return scatter(fork->key + ((uintptr_t)fork->parent << 12) + (fork->step << 7) +
                   ((uint64_t)fork->function << 22));
}

INLINE bool is_at_fork(const void *item, const void *key) {
    const Route *route = item;
    const Fork *fork = key;
    return route->fork_key == fork->key && route->parent == fork->parent &&
           route->fork_step == fork->step && route->function == fork->function;
}

static Route *add_route(Routes *routes, const Fork *fork) {
    size_t count = steps_count(routes->walk);
    Route *route =
        count && table_reserve(&routes->forks) ? store_allocate(route_bytes(count)) : NULL;
    if (!route)
        return NULL;
    uint8_t *kinds = (uint8_t *)(route->steps + count + 1);
    *route = (Route){.parent = fork->parent,
                     .fork_key = fork->key,
                     .fork_step = (uint16_t)fork->step,
                     .function = fork->function,
                     .kinds = kinds,
                     .next = {route, route},
                     .end = route->steps + count};
    steps_write(routes->walk, route->steps, kinds);
    route->steps[count] = end_step;
    kinds[count] = STEP_END;
    table_add(&routes->forks, fork_hash(fork), route);
    return route;
}

/* A program with thousands of paths takes most of them once or twice, and routes would be most of
 * its memory. */
static bool deserves_route(const Routes *routes, Ref path) {
    enum { FEW_ROUTES = 256, FEW_WALKS = 2 };
    return routes->forks.count < FEW_ROUTES || paths_times_interned(path) > FEW_WALKS;
}

static __attribute__((noinline)) Route *learn(Routes *routes, Fork fork, Entry entry) {
    Ticks started = clock_now();
    walk_from_entry(routes->walk, entry);
    Ref path = paths_intern(fork.function, routes->walk);
    Route *route = deserves_route(routes, path) ? add_route(routes, &fork) : NULL;
    if (!route) {
        route = routes->unlearnt;
        route->steps[0] = (Step){entry.record + 1, entry.record[1]};
    }
    route->path = path;
    route->internal = call_is_internal(fork.function, routes->walk) ||
                      call_is_tools_own(fork.function, routes->walk);
    __atomic_add_fetch(&image->cost_other, clock_now() - started, __ATOMIC_RELAXED);
    return route;
}

INLINE uintptr_t key_of(StepKind kind, const uintptr_t *slot, uintptr_t value) {
    return kind == STEP_RETURN ? plain_address(value) : value - (uintptr_t)slot;
}

/* Compares the route from `step`, whose slot now lies `shift` bytes away. Returns NULL if it all
 * matches; or else the slot that differs, with `step` moved on to it. */
INLINE const uintptr_t *compare(const Route *route, size_t *step, intptr_t shift) {
    for (size_t i = *step;; i++) {
        if (!shift)
            i = (size_t)(first_mismatch(route->steps + i) - route->steps);
        const Step *known = &route->steps[i];
        StepKind kind = route->kinds[i];
        if (kind == STEP_END)
            return NULL;
        const uintptr_t *slot = (const uintptr_t *)((const char *)known->slot + shift);
        if (kind == STEP_POINTER) {
            shift = (intptr_t)(*slot - known->expected);
        } else if (key_of(kind, slot, *slot) != key_of(kind, known->slot, known->expected)) {
            *step = i;
            return slot;
        }
    }
}

INLINE intptr_t shift_to(const Route *route, size_t step, const uintptr_t *slot) {
    return (const char *)slot - (const char *)route->steps[step].slot;
}

/* The route that holds, at `step`, what `slot` holds; or NULL, with `fork` where it would hang. */
INLINE Route *branch(Routes *routes, Route *route, size_t step, const uintptr_t *slot, Fork *fork) {
    /* Forks hang from the oldest route that shares the steps so far. */
    while (route->fork_step >= step)
        route = route->parent;
    StepKind kind = route->kinds[step];
    *fork = (Fork){route, key_of(kind, slot, *slot), step, route->function};
    if (fork->key == key_of(kind, route->steps[step].slot, route->steps[step].expected))
        return route;
    return table_find(&routes->forks, fork_hash(fork), is_at_fork, fork);
}

Route *routes_search(Routes *routes, FunctionId function, Entry entry, Route *guess,
                     const Step *mismatch) {
    const uintptr_t *slot = entry.record + 1;
    Fork fork = {NULL, plain_address(*slot), 0, function};
    Route *route = guess;
    size_t step = 1;
    intptr_t shift = 0;
    if (mismatch) {
        step = (size_t)(mismatch - guess->steps);
    } else {
        route = table_find(&routes->forks, fork_hash(&fork), is_at_fork, &fork);
        shift = route ? shift_to(route, 0, slot) : 0;
    }
    while (route && (slot = compare(route, &step, shift))) {
        route = branch(routes, route, step, slot, &fork);
        shift = route ? shift_to(route, step++, slot) : 0;
    }
    if (UNLIKELY(!route))
        route = learn(routes, fork, entry);
    Route **next = routes->last->next;
    if (!route_starts_at(next[0], entry))
        next[1] = next[0];
    next[0] = route;
    return routes->last = route;
}
