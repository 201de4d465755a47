/* Calls that begin while the thread already has one open. MPI's own and those of the program's
 * callbacks are not counted; but an error handler may also have left the open call for good. */
#ifndef MPIPROF_NESTING_H
#define MPIPROF_NESTING_H

#include "record/recorder.h"

/* Once the program has an error handler, calls may be left by longjmp or an exception. */
void nesting_expect_jumps(void);

/* If the open call turns out to have been left, this counts and closes it. */
bool nesting_is_inside(Recorder *own, Entry entry);

/* Whether the thread is in a call that runs the callbacks of attributes. Such a call has no use
 * for the thread's copies of handles and statuses. */
bool nesting_in_callback(const Recorder *own);

#endif
