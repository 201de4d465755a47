/* What the front library notes when a process starts. */
#ifndef MPIPROF_PROCESS_H
#define MPIPROF_PROCESS_H

/* In which the job was launched. */
const char *start_directory(void);

/* Holds libmpiprof.so. */
const char *own_directory(void);

#endif
