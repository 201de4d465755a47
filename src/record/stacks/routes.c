#include "record/stacks/routes.h"

#include "base/clock.h"
#include "record/stacks/walk.h"

#include <stdlib.h>
#include <string.h>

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
    Route *unlearnt = calloc(1, route_bytes(1));
    if (!unlearnt)
        return false;
    unlearnt->function = FUNCTION_COUNT;
    unlearnt->next[0] = unlearnt->next[1] = unlearnt;
    *routes = (Routes){unlearnt, unlearnt, EMPTY_TABLE, EMPTY_TABLE};
    return true;
}

void routes_forget(Routes *routes) {
    table_clear(&routes->forks, release_route);
    walk_forget_layouts(&routes->layouts);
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

static Route *add_route(Routes *routes, const Fork *fork, const Walk *walk) {
    Route *route = walk->repeatable && table_reserve(&routes->forks)
                       ? store_allocate(route_bytes(walk->step_count))
                       : NULL;
    if (!route)
        return NULL;
    uint8_t *kinds = (uint8_t *)(route->steps + walk->step_count + 1);
    *route = (Route){.parent = fork->parent,
                     .fork_key = fork->key,
                     .fork_step = (uint16_t)fork->step,
                     .function = fork->function,
                     .kinds = kinds,
                     .next = {route, route},
                     .end = route->steps + walk->step_count};
    memcpy(route->steps, walk->steps, walk->step_count * sizeof(Step));
    memcpy(kinds, walk->kinds, walk->step_count);
    route->steps[walk->step_count] = end_step;
    kinds[walk->step_count] = STEP_END;
    table_add(&routes->forks, fork_hash(fork), route);
    return route;
}

static COLD Route *learn(Routes *routes, Fork fork, Entry entry) {
    KEEP_ERRNO;
    Ticks started = clock_now();
    Walk walk;
    walk_stack(&walk, &routes->layouts, entry);
    Ref path = paths_intern(fork.function, &walk.backtrace);
    Route *route = add_route(routes, &fork, &walk);
    if (!route) {
        route = routes->unlearnt;
        route->steps[0] = walk.steps[0];
    }
    route->path = path;
    route->internal = paths_is_internal(fork.function, plain_address(entry.record[1]));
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
