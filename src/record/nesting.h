/* Calls that begin while the thread already has one open. MPI's own and those of the program's
 * callbacks are not counted; but an error handler may also have left the open call for good. */
#ifndef MPIPROF_NESTING_H
#define MPIPROF_NESTING_H

#include "record/recorder.h"

/* Once the program has an error handler, calls may be left by longjmp or an exception. */
void nesting_expect_jumps(void);

/* Once it may have one that runs without the two functions below. */
void nesting_expect_unwatched_handlers(bool of_files);

/* Once it has a generalized request, waits and tests may run its callbacks. */
void nesting_expect_request_callbacks(void);

/* Around the program's error handler. The second is only for one that began in an open call, which
 * the first tells. */
bool nesting_handler_begins(void);
void nesting_handler_returns(int error);
bool nesting_in_handler(void);

/* What such a handler was given; or 0. nesting_take_error() clears it, and gives it in place of a
 * `result` of 0. */
extern HIDDEN _Thread_local int handled_error __attribute__((tls_model("initial-exec")));
int nesting_take_error(int result);

/* If the open call turns out to have been left, this counts and closes it. */
bool nesting_is_inside(Recorder *own, FunctionId function, Entry entry);

/* Counts the open call, if there is one. When it was left is not known, so it gets no time. */
void nesting_close_left_call(Recorder *own);

/* Whether the thread is in a call that runs the callbacks of attributes. Such a call has no use
 * for the thread's copies of handles and statuses. */
bool nesting_in_callback(const Recorder *own);

#endif
