/* Which file a library is working for while it makes no system call. Unless the library's records
 * tell, it is known only where the open files leave no doubt: one alone could be meant, or one
 * alone has moved on by as much as the thread has read or written. Safe in a signal handler. */
#ifndef MPIPROF_FILES_IN_USE_H
#define MPIPROF_FILES_IN_USE_H

#include "record/files/descriptors.h"
#include "record/files/libraries.h"

enum { MOST_OPEN_FILES = 24, RECENT_DATA_SETS = 256 };

typedef struct {
    int descriptor;
    uint64_t name_hash, position;
} OpenFile;

typedef struct {
    uint64_t hash;  /* of the path that the program gave, or of its directory */
    int descriptor; /* -1 if it is not known */
} DataSetSeen;

typedef struct {
    size_t count;
    OpenFile files[MOST_OPEN_FILES];
    uint64_t thread_bytes;
    int moving; /* the descriptor that then accounted for the thread's bytes, plus one */
} OpenFiles;

/* As a thread last saw them. All zeros is valid. */
typedef struct {
    OpenFiles streams;
    DataSetSeen data_sets[RECENT_DATA_SETS];
    int debt; /* descriptors that searches have visited, less a few for each sample */
} FilesSeen;

/* On the thread itself. Leaves `path` empty if there is doubt. */
void find_file_in_use(pid_t thread, const LibraryWork *library, FilesSeen *last,
                      char path[PATH_MAX]);

/* For a LibraryWork.name. It needs no descriptor, so it serves in close() too. */
bool path_of_data_set(pid_t thread, uintptr_t name, char path[PATH_MAX]);

/* Whether it is a part of the system, or of MPI, rather than the program's data. */
bool is_system_file(const char *path);

#endif
