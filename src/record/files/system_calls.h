/* Which system calls work on a file, and on which. Safe in a signal handler. */
#ifndef MPIPROF_FILES_SYSTEM_CALLS_H
#define MPIPROF_FILES_SYSTEM_CALLS_H

#include "base/file_work.h"
#include "record/files/descriptors.h"

typedef struct {
    long number; /* -1 outside any, as in a page fault */
    uintptr_t arguments[2];
    uintptr_t stack_pointer, address;
    bool lost_first_argument;
} SystemCall;

/* WORK_NONE if no call of that number is about a file. */
FileWork work_of_number(long number);

/* The descriptor that the call works on, or -1. */
int descriptor_of_call(const SystemCall *call);

/* The whole path for a name in the program's memory, as open() would take it; or an empty one. */
void path_of_name(pid_t thread, uintptr_t name, char path[PATH_MAX]);

/* Sets `path`, which is empty if the file cannot be known, unless it returns WORK_NONE. */
FileWork work_of_call(pid_t thread, const SystemCall *call, char path[PATH_MAX]);

#endif
