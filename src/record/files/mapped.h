/* A thread that touches a mapped file waits for it in a page fault, not in a system call. */
#ifndef MPIPROF_FILES_MAPPED_H
#define MPIPROF_FILES_MAPPED_H

#include "record/files/descriptors.h"

/* Whether a thread that is blocked outside any system call waits for a page of a file. The kernel
 * does not tell of which, so `path` names one only if no other could be meant. */
bool waits_for_mapped_file(pid_t thread, char path[PATH_MAX]);

#endif
