/* The one thread that we add to a process. It costs the program next to no memory, gets none of its
 * signals, and does not keep it alive. A call of malloc() reserves an arena of 64 MiB for
 * it. Once it has been joined, another can be started. */
#ifndef MPIPROF_OWN_THREAD_H
#define MPIPROF_OWN_THREAD_H

#include "base/base.h"

/* The size is a multiple of 64 KiB. */
bool own_thread_start(void (*work)(void), size_t its_stack_bytes);

/* Whether its start takes little memory. glibc fills a copy of the program's thread-local data. */
bool own_thread_is_modest(size_t its_stack_bytes);

/* Waits for `work` to return. */
void own_thread_join(void);

/* In place of that, for a thread that may be held up. Its stack stays, and no other may start. */
void own_thread_abandon(void);

/* After pthread_exit() in main(), a process lasts until its last thread ends. So `work` must then
 * watch for the moment when it is alone, and return. */
bool main_thread_has_ended(void);
bool own_thread_is_alone(void);

#endif
