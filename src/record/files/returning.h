/* Input and output that never blocks is time on a core, in the kernel. A timer that expires then
 * sends its signal on the way out, just past the instruction that made the system call. */
#ifndef MPIPROF_FILES_RETURNING_H
#define MPIPROF_FILES_RETURNING_H

#include "record/files/system_calls.h"
#include "record/stacks/walker.h"

/* Finds the system call from which the thread was returning. The walk is that of the context. */
bool call_returning(const ucontext_t *context, Walk *walk, SystemCall *call);

#endif
