/* What the front library notes when a process starts, and the libc functions it stands in for. */
#ifndef MPIPROF_PROCESS_H
#define MPIPROF_PROCESS_H

#include <signal.h>

/* In which the job was launched. */
const char *start_directory(void);

/* Holds libmpiprof.so. */
const char *own_directory(void);

int real_sigaction(int signal, const struct sigaction *action, struct sigaction *old);

#endif
