/* What /proc tells of another thread, with no signal and no privilege. */
#ifndef MPIPROF_TASK_FILES_H
#define MPIPROF_TASK_FILES_H

#include "base/descriptor.h"
#include "base/vocabulary.h"

/* Files that stay open for the thread that is asked about most. All zeros is valid. */
typedef struct {
    pid_t id;
    Descriptor schedule, system_call;
} TaskFiles;

typedef struct {
    long number; /* -1 outside any, as in a page fault */
    uintptr_t first_argument, stack_pointer, address;
} SystemCall;

/* `kept` may be NULL. */

/* For how long the thread has been ready without a core, but for a wait that is under way. */
bool task_queued_ns(TaskFiles *kept, pid_t id, uint64_t *queued_ns);

/* Returns false unless the thread is asleep in the kernel. */
bool task_system_call(TaskFiles *kept, pid_t id, SystemCall *call);

void task_files_close(TaskFiles *kept);

Activity activity_of(const SystemCall *call);

#endif
