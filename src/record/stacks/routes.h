/* Recognises a call path without unwinding.
 *
 * A Route remembers the stack slots that a walk of one path reads, in order, and what they held.
 * If the first n slots hold the same again, a walk would read the next one too, so comparing them
 * in order is as exact as unwinding and never reads where unwinding would not.
 * Each thread has its own. */
#ifndef MPIPROF_ROUTES_H
#define MPIPROF_ROUTES_H

#include "base/clock.h"
#include "base/functions.h"
#include "record/image.h"
#include "record/stacks/entry.h"
#include "record/stacks/step.h"
#include "record/table.h"

typedef struct Route {
    uint16_t step_count;
    bool internal;       /* made by MPI or by another tool, for its own ends */
    bool is_from_python; /* `path` is then that of its latest call, and `end` is NULL */
    FunctionId function;
    Ref path;
    struct Route *next[2]; /* that followed it lately */
    const Step *end;
    Step steps[]; /* and after the last, a StepKind for each */
} Route;

typedef struct {
    Route *last;
    Route *unlearnt; /* stands in for a path that has no route */
    Table known;     /* by backtrace */
    Walk *walk;
    CallTrail *trail;
    struct RouteBlock *blocks;
    bool was_quick; /* the latest search, so that it need not be timed */
    Ticks unbooked; /* of the time in searches */
} Routes;

bool routes_open(Routes *routes);
void routes_leave_stack(Routes *routes); /* when the thread ends */
void routes_forget(Routes *routes);      /* when code has been unloaded */

/* Tries both guesses in full, and then walks. `step` is where `guess` failed to match, or NULL. */
Route *routes_search(Routes *routes, FunctionId function, Entry entry, Route *guess,
                     const Step *step);

/* Counts the search as our own cost, and returns the time. */
Ticks routes_end_search(Routes *routes, Ticks began);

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
    *now = routes_end_search(routes, *now);
    return found;
}

#endif
