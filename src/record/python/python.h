/* Puts the lines of Python scripts in call paths, in place of the interpreter's own frames.
 *
 * This is all that the rest of the recorder knows of Python. It takes no lock, needs neither the
 * GIL nor Python's headers, and is safe in a signal handler but where it says otherwise. */
#ifndef MPIPROF_PYTHON_H
#define MPIPROF_PYTHON_H

#include "record/stacks/routes.h"
#include "record/stacks/walker.h"

extern HIDDEN bool python_runs;

/* Whether a walk has met an interpreter that it can read. What follows the next three needs that.
 */
INLINE bool python_is_present(void) {
    return UNLIKELY(__atomic_load_n(&python_runs, __ATOMIC_ACQUIRE));
}

/* For each new span, and after code has been unloaded; by one caller at a time, on a large stack.
 */
PythonPart python_part_of(const Span *span, LoadedModule *module);
bool python_ends_stack(const LoadedModule *module); /* after python_part_of() */
void python_drop_unloaded(void);

/* Whether a whole walk may have Python's frames among its own, or beyond them. */
bool python_may_be_in(Walk *walk);

/* If so, joins them with those of `thread`, which is the one walked. */
const JoinedWalk *python_join(Walk *walk, pthread_t thread);

/* Gives routes->last the path of this MPI call from Python, sets routes->was_quick, and returns the
 * route. These two are not for signal handlers. */
Route *python_finish_route(Routes *routes, FunctionId function, Entry entry);
void python_forget_paths(Walk *walk);

#endif
