/* What /proc tells of another thread, with no signal and no privilege. */
#ifndef MPIPROF_TASK_FILES_H
#define MPIPROF_TASK_FILES_H

#include "base/descriptor.h"
#include "record/files/system_calls.h"

/* Files that stay open for the thread that is asked about most. All zeros is valid. */
typedef struct {
    pid_t id;
    Descriptor schedule, system_call;
} TaskFiles;

/* `kept` may be NULL. */

/* For how long the thread has been ready without a core, but for a wait that is under way; and how
 * often it has got one. */
bool task_schedule(TaskFiles *kept, pid_t id, uint64_t *queued_ns, uint64_t *turns);

/* Returns false unless the thread is asleep in the kernel. */
bool task_system_call(TaskFiles *kept, pid_t id, SystemCall *call);

void task_files_close(TaskFiles *kept);

#endif
