#include "record/samples/fault.h"

#include "record/samples/thread.h"
#include "record/stacks/paths.h"
#include "record/stacks/walk.h"

#include <sys/syscall.h>
#include <unistd.h>

static ImageThreadTimes *faulted;

static ImageThreadTimes *own_times(void) {
    static ImageThreadTimes *unsampled;
    if (this_sampled_thread())
        return &this_sampled_thread()->times;
    if (!unsampled)
        unsampled = store_add(RECORD_THREAD_TIMES, &(Record){0}, sizeof(Record), sizeof *unsampled,
                              ESSENTIAL);
    if (unsampled) {
        const ProgramThread *own = front->this_thread();
        unsampled->caller = ref_of(own ? own->recorder : NULL);
        unsampled->id = (int32_t)syscall(SYS_gettid);
    }
    return unsampled;
}

void fault_forget(void) {
    ImageThreadTimes *times = __atomic_exchange_n(&faulted, NULL, __ATOMIC_ACQ_REL);
    if (times)
        times->fault = 0;
}

void fault_note(const ucontext_t *context) {
    static Walk walk;
    static bool busy;
    if (__atomic_exchange_n(&busy, true, __ATOMIC_ACQUIRE))
        return;
    fault_forget();
    ImageThreadTimes *times = own_times();
    if (times) {
        walk_interrupted(&walk, context);
        times->fault = paths_intern_walk(&walk);
        __atomic_store_n(&faulted, times, __ATOMIC_RELEASE);
    }
    __atomic_store_n(&busy, false, __ATOMIC_RELEASE);
}
