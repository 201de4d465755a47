/* Child processes of ours inside a rank, unnoticed by the job. */
#ifndef MPIPROF_SPAWN_H
#define MPIPROF_SPAWN_H

#include <stdbool.h>

/* Calls `function` in a child that shares our memory, but has its own limits and signal handlers,
 * and ends without SIGCHLD. Returns false, without calling it, where there can be no such child:
 * before glibc 2.25, under qemu-user, and under Valgrind, which would fork. */
bool call_in_child(int (*function)(void *context), void *context);

/* Likewise in a thread, which every glibc can start, with nothing of its own but the umask and the
 * working directory. */
bool call_with_own_umask(int (*function)(void *context), void *context);

/* Runs `command`, whose first word is a path, with `file` as its descriptors 0, 1 and 2, and waits
 * for it. Returns its wait status, or -1 with errno set if it could not be started.
 *
 * There is no fork(), which would harm memory that is pinned for the network and run the job's
 * fork handlers. The job gets no SIGCHLD that it could notice, and its preloads are left out. */
int spawn_and_wait(char *const *command, int file);

#endif
