/* Which file a library is working for while it makes no system call. It is known only where the
 * open files leave no doubt: one alone could be meant, or one alone has moved on by as much as the
 * thread has read or written. Safe in a signal handler. */
#ifndef MPIPROF_FILES_IN_USE_H
#define MPIPROF_FILES_IN_USE_H

#include "record/files/descriptors.h"
#include "record/files/libraries.h"

enum { MOST_OPEN_FILES = 24 };

typedef struct {
    int descriptor;
    uint64_t name_hash, position;
} OpenFile;

/* As a thread last saw them. All zeros is valid. */
typedef struct {
    size_t count;
    OpenFile files[MOST_OPEN_FILES];
    uint64_t thread_bytes;
    int moving; /* the descriptor that then accounted for the thread's bytes, plus one */
} OpenFiles;

/* On the thread itself. Leaves `path` empty if there is doubt. */
void find_file_in_use(pid_t thread, FileSort sort, OpenFiles *last, char path[PATH_MAX]);

/* Whether it is a part of the system, or of MPI, rather than the program's data. */
bool is_system_file(const char *path);

#endif
