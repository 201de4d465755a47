/* What the front library notes when a process starts. */
#ifndef MPIPROF_PROCESS_H
#define MPIPROF_PROCESS_H

#include <stdint.h>

/* In which the job was launched. */
const char *start_directory(void);

/* Holds libmpiprof.so. */
const char *own_directory(void);

/* How long the noting and the other work at the start took. */
uint64_t start_up_ns(void);

#endif
