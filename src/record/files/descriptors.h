/* What /proc tells of a thread's descriptors. None of it touches the files' own file systems, which
 * may be what holds the thread up. Safe in a signal handler, and no point of cancellation. */
#ifndef MPIPROF_FILES_DESCRIPTORS_H
#define MPIPROF_FILES_DESCRIPTORS_H

#include "base/base.h"

#include <limits.h>
#include <sys/types.h>

#define STANDARD_OUTPUT "(standard output)"
#define STANDARD_ERROR "(standard error)"

/* Reads the start of one of the thread's files in /proc, and ends it with a zero. */
bool task_read(pid_t thread, const char *name, char *text, size_t size);

/* Gives the path of a descriptor's file, or for AT_FDCWD of the working directory. Returns false
 * for a socket, a terminal, a pipe with no name and the like, unless that is a standard stream. */
bool descriptor_path(pid_t thread, int descriptor, char path[PATH_MAX]);

uint64_t descriptor_position(pid_t thread, int descriptor);

/* Visits those that are open, for as long as `visit` returns true. Returns whether it saw all. */
bool descriptors_visit(pid_t thread, bool (*visit)(void *context, int descriptor), void *context);

#endif
