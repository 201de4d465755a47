/* What a process can learn about itself without MPI. */
#ifndef MPIPROF_BASE_PROCESS_H
#define MPIPROF_BASE_PROCESS_H

#include "base/base.h"

/* 0 if the launcher does not say. */
int launched_rank(void);

/* Reads up to size - 1 bytes and ends them with a zero. Safe in a signal handler. */
size_t read_small_file(const char *path, char *text, size_t size);

bool is_under_valgrind(void);
bool is_under_memcheck(void); /* its tool for memory errors */

#endif
