/* Runs a program of ours from inside a rank, unnoticed by the job. */
#ifndef MPIPROF_SPAWN_H
#define MPIPROF_SPAWN_H

/* Runs `command`, whose first word is a path, with `file` as its descriptors 0, 1 and 2, and waits
 * for it. Returns its wait status, or -1 with errno set if it could not be started.
 *
 * There is no fork(), which would harm memory that is pinned for the network and run the job's
 * fork handlers. The job gets no SIGCHLD that it could notice, and its preloads are left out. */
int spawn_and_wait(char *const *command, int file);

#endif
