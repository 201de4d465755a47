/* Recognises a call path without unwinding.
 *
 * A Route remembers the stack slots that a walk of one path reads, in order, and what they held.
 * If the first n slots hold the same again, a walk would read the next one too, so comparing them
 * in order is as exact as unwinding and never reads where unwinding would not. Routes form a
 * trie: each parts from its parent at one step. Each thread has its own. */
#ifndef MPIPROF_ROUTES_H
#define MPIPROF_ROUTES_H

#include "pmpi/functions.h"
#include "pmpi/table.h"
#include "report/image.h"

typedef struct {
    const uintptr_t *slot;
    uintptr_t expected;
} Step;

typedef enum {
    STEP_RETURN,  /* a return address: another value is another path */
    STEP_POINTER, /* a frame pointer: another value only moves the slots that follow */
    STEP_TOP,     /* a realigned frame's top: another distance is another route to the same path */
    STEP_END      /* never matches, so that the fast loop needs no count */
} StepKind;

typedef struct Route {
    struct Route *parent;
    uintptr_t fork_key;
    const uint8_t *kinds; /* StepKind */
    uint16_t fork_step;
    bool internal; /* see paths_is_internal() */
    FunctionId function;
    Ref path;
    struct Route *next; /* the one that followed it last time */
    const Step *end;
    Step steps[];
} Route;

typedef struct {
    Route *last;
    Route *unlearnt; /* stands in for a path that cannot have a route */
    Table forks, layouts;
} Routes;

/* The wrapper's frame record (saved frame pointer, return address) and its caller's stack. */
typedef struct {
    const uintptr_t *record;
    uintptr_t stack_pointer;
} Entry;

#define THIS_ENTRY ((Entry){__builtin_frame_address(0), (uintptr_t)__builtin_dwarf_cfa()})

bool routes_open(Routes *routes);
void routes_forget(Routes *routes); /* when code has been unloaded */

/* Goes on from the first step of `guess` that did not match, or from the start if that is NULL. */
Route *routes_search(Routes *routes, FunctionId function, Entry entry, Route *guess,
                     const Step *step);

INLINE const Step *first_mismatch(const Step *step) {
    for (;; step += 4) {
        if (*step[0].slot != step[0].expected)
            return step;
        if (*step[1].slot != step[1].expected)
            return step + 1;
        if (*step[2].slot != step[2].expected)
            return step + 2;
        if (*step[3].slot != step[3].expected)
            return step + 3;
    }
}

/* Programs repeat themselves, so first try what followed the previous call last time. */
INLINE Route *routes_find(Routes *routes, FunctionId function, Entry entry) {
    Route *guess = routes->last->next;
    if (UNLIKELY(guess->steps[0].expected != entry.record[1] ||
                 guess->steps[0].slot != entry.record + 1 || guess->function != function))
        return routes_search(routes, function, entry, NULL, NULL);
    const Step *step = first_mismatch(guess->steps + 1);
    if (UNLIKELY(step != guess->end))
        return routes_search(routes, function, entry, guess, step);
    return routes->last = guess;
}

#endif
