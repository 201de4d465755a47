/* Finds the library's record of the file that it is working for, among the values that its frames
 * hold. Safe in a signal handler. */
#ifndef MPIPROF_FILES_HELD_H
#define MPIPROF_FILES_HELD_H

#include "record/stacks/walker.h"

/* Gives what it wants of the record at that address, or 0 if there is none. */
typedef uintptr_t RecordTest(const LoadedModule *library, uintptr_t address);

/* The first answer from the registers of the few frames that begin with `entry`, going inward; or
 * 0. */
uintptr_t held_search(Walk *walk, const WalkedFrame *entry, RecordTest *test);

/* For a function that is still short of its first call, and may have saved no register. Positions
 * count from 0. */
uintptr_t held_as_argument(const Walk *walk, size_t position, RecordTest *test);

/* Among a frame's variables, where the test must tell what earlier calls have left. */
uintptr_t held_in_slots(Walk *walk, const WalkedFrame *frame, RecordTest *test);

/* Fails for what cannot be a record's address, without asking the kernel. */
bool held_read(void *to, uintptr_t address, size_t bytes);

#endif
