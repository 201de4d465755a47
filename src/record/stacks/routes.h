/* Recognises a call path without unwinding.
 *
 * A Route remembers the stack slots that a walk of one path reads, in order, and what they held.
 * If the first n slots hold the same again, a walk would read the next one too, so comparing them
 * in order is as exact as unwinding and never reads where unwinding would not. Routes form a
 * trie: each parts from its parent at one step. Each thread has its own. */
#ifndef MPIPROF_ROUTES_H
#define MPIPROF_ROUTES_H

#include "base/clock.h"
#include "base/functions.h"
#include "record/image.h"
#include "record/stacks/steps.h"
#include "record/table.h"

typedef struct Route {
    struct Route *parent;
    uintptr_t fork_key;
    const uint8_t *kinds; /* StepKind */
    uint16_t fork_step;
    bool internal; /* made by MPI or by another tool, for its own ends */
    FunctionId function;
    Ref path;
    struct Route *next[2]; /* that followed it lately, from two different return addresses */
    const Step *end;
    Step steps[];
} Route;

typedef struct {
    Route *last;
    Route *unlearnt; /* stands in for a path that has no route */
    Table forks;
    Walk *walk;
} Routes;

bool routes_open(Routes *routes);
void routes_forget(Routes *routes); /* when code has been unloaded */

/* Goes on from the first step of `guess` that did not match, or from the start if there is none. */
Route *routes_search(Routes *routes, FunctionId function, Entry entry, Route *guess,
                     const Step *step);

/* Unlike UNLIKELY, this keeps the code that follows it close by. */
#if __GNUC__ >= 9 || __clang_major__ >= 11
#define SELDOM(condition) __builtin_expect_with_probability(condition, 1, 0.1)
#else
#define SELDOM(condition) UNLIKELY(condition)
#endif

INLINE const Step *first_mismatch(const Step *step) {
    for (;; step += 4) {
        if (SELDOM(*step[0].slot != step[0].expected))
            return step;
        if (SELDOM(*step[1].slot != step[1].expected))
            return step + 1;
        if (SELDOM(*step[2].slot != step[2].expected))
            return step + 2;
        if (SELDOM(*step[3].slot != step[3].expected))
            return step + 3;
    }
}

INLINE bool route_starts_at(const Route *route, Entry entry) {
    return route->steps[0].expected == entry.record[1];
}

/* Programs repeat themselves, so first try what followed the previous call before. If that is
 * wrong, `now` is read again after the search. */
INLINE Route *routes_find(Routes *routes, FunctionId function, Entry entry, Ticks *now) {
    Route *guess = routes->last->next[0];
    const Step *step = NULL;
    if (UNLIKELY(!route_starts_at(guess, entry)))
        guess = routes->last->next[1];
    if (LIKELY(route_starts_at(guess, entry)) && LIKELY(guess->steps[0].slot == entry.record + 1) &&
        LIKELY(guess->function == function)) {
        step = first_mismatch(guess->steps + 1);
        if (LIKELY(step == guess->end))
            return routes->last = guess;
    }
    Route *found = routes_search(routes, function, entry, guess, step);
    *now = clock_now();
    return found;
}

#endif
