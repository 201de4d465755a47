/* The program's threads, which are known from their birth because the front library stands in for
 * pthread_create() and thrd_create(). Each gets an alternate signal stack: see signal_stacks.h. */
#ifndef MPIPROF_THREADS_H
#define MPIPROF_THREADS_H

#include "preload/backend.h"

/* The calling thread, or NULL if it is not known. Safe in a signal handler. */
ProgramThread *this_thread(void);

/* The same, but first takes in a thread that began in some other way. NULL without memory. */
ProgramThread *adopt_this_thread(void);

ProgramThread *first_thread(void);
void observe_threads(const ThreadObserver *observer);

#endif
