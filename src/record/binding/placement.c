#include "record/binding/placement.h"

#include "record/binding/machine.h"
#include "record/samples/task_files.h"
#include "record/store.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SOONEST_LOOK_NS (20 * NS_PER_MS)
#define LATEST_LOOK_NS (8 * NS_PER_SECOND)
#define LEAST_WORK_NS NS_PER_MS

/* Later threads take over the entries of those that have ended, and add to their times. */
typedef struct PlacedThread {
    bool held;
    pid_t id;
    uint64_t clock_ns, queue_ns; /* the kernel's figures for the thread, at the last look */
    uint64_t cpu_ns, queued_ns;  /* since the start */
    CpuSet cpus;      /* the only mask under which most of that work can have been done */
    uint64_t lead_ns; /* of that mask over all others */
} PlacedThread;

static ImagePlacement *placement; /* NULL outside the run */
static uint64_t started_ns, due_ns, process_cpu_at_start;

/* 0 if the thread is gone. */
static uint64_t cpu_time(clockid_t clock) {
    struct timespec time = {0};
    syscall(SYS_clock_gettime, clock, &time);
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t thread_cpu_time(pid_t id) {
    enum { ALL_TIME_OF_THREAD = 6, ID_SHIFT = 3 };
    return cpu_time((clockid_t)(~(unsigned)id << ID_SHIFT | ALL_TIME_OF_THREAD));
}

static PlacedThread *hold(ProgramThread *program) {
    PlacedThread *thread = __atomic_load_n(&program->placed, __ATOMIC_ACQUIRE);
    PlacedThread *added = thread ? NULL : store_allocate_lasting(sizeof *added, ESSENTIAL);
    if (added && __atomic_compare_exchange_n(&program->placed, &thread, added, false,
                                             __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        thread = added;
    return thread && !__atomic_exchange_n(&thread->held, true, __ATOMIC_ACQUIRE) ? thread : NULL;
}

static void release(PlacedThread *thread) {
    __atomic_store_n(&thread->held, false, __ATOMIC_RELEASE);
}

static void vote_for_mask(PlacedThread *thread, uint64_t worked_ns) {
    CpuSet cpus = {0};
    if (sched_getaffinity(thread->id, sizeof cpus, (cpu_set_t *)(void *)&cpus) != 0)
        return;
    if (!memcmp(&cpus, &thread->cpus, sizeof cpus)) {
        thread->lead_ns += worked_ns;
    } else if (worked_ns < thread->lead_ns) {
        thread->lead_ns -= worked_ns;
    } else {
        thread->cpus = cpus;
        thread->lead_ns = worked_ns - thread->lead_ns;
    }
}

/* The main thread's time in the queue is in the image already. */
static void add_queueing(PlacedThread *thread) {
    uint64_t queue_ns, turns;
    if (thread->id == image->pid || !task_schedule(NULL, thread->id, &queue_ns, &turns) ||
        queue_ns < thread->queue_ns)
        return;
    thread->queued_ns += queue_ns - thread->queue_ns;
    thread->queue_ns = queue_ns;
}

static void look_at(ProgramThread *program, pid_t id, bool is_start) {
    PlacedThread *thread = id ? hold(program) : NULL;
    if (!thread)
        return;
    if (thread->id != id)
        thread->clock_ns = thread->queue_ns = 0;
    thread->id = id;
    uint64_t clock_ns = thread_cpu_time(id);
    if (clock_ns > thread->clock_ns) {
        uint64_t worked_ns = is_start ? 0 : clock_ns - thread->clock_ns;
        thread->clock_ns = clock_ns;
        __atomic_store_n(&thread->cpu_ns, thread->cpu_ns + worked_ns, __ATOMIC_RELAXED);
        vote_for_mask(thread, worked_ns);
        if (worked_ns >= LEAST_WORK_NS)
            add_queueing(thread);
    }
    release(thread);
}

static void look_at_all(bool is_start) {
    for (ProgramThread *each = front->first_thread(); each; each = each->next)
        look_at(each, __atomic_load_n(&each->id, __ATOMIC_ACQUIRE), is_start);
}

typedef struct {
    uint64_t all_ns, most_ns, second_ns;
} Work;

static Work sum_work(void) {
    Work work = {0};
    for (ProgramThread *each = front->first_thread(); each; each = each->next) {
        const PlacedThread *thread = __atomic_load_n(&each->placed, __ATOMIC_ACQUIRE);
        uint64_t ns = thread ? __atomic_load_n(&thread->cpu_ns, __ATOMIC_RELAXED) : 0;
        work.all_ns += ns;
        if (ns > work.second_ns)
            work.second_ns = ns < work.most_ns ? ns : work.most_ns;
        if (ns > work.most_ns)
            work.most_ns = ns;
    }
    return work;
}

/* The busiest thread may have serial work too, so the others are judged by the second. */
static bool does_work(uint64_t cpu_ns, const Work *work) {
    return cpu_ns &&
           (cpu_ns >= work->most_ns || (cpu_ns >= LEAST_WORK_NS && cpu_ns >= work->most_ns / 100 &&
                                        cpu_ns >= work->second_ns / 10));
}

/* The threads that MPI starts are not known one by one. Most only sleep, but some spin. */
static void add_threads_of_mpi(ImagePlacement *sums, const Work *work, uint64_t process_ns) {
    uint64_t ns = process_ns > work->all_ns ? process_ns - work->all_ns : 0;
    if (ns < 20 * LEAST_WORK_NS || ns < work->most_ns / 2)
        return;
    sums->mpi_threads = 1;
    sums->threads++;
    sums->worker_cpu_ns += ns;
}

static void post(uint64_t process_ns) {
    Work work = sum_work();
    ImagePlacement sums = {0};
    CpuSet cpus = {0};
    for (ProgramThread *each = front->first_thread(); each; each = each->next) {
        PlacedThread *thread = hold(each);
        if (!thread)
            return; /* it is ending; the last sums stand until the next look */
        if (does_work(thread->cpu_ns, &work)) {
            sums.threads++;
            sums.worker_cpu_ns += thread->cpu_ns;
            sums.worker_queue_ns += thread->queued_ns;
            cpu_set_join(&cpus, &thread->cpus);
        }
        release(thread);
    }
    if (!cpu_set_count(&cpus))
        return;
    sums.worker_cpu_ns -= sums.worker_cpu_ns < work.most_ns ? sums.worker_cpu_ns : work.most_ns;
    add_threads_of_mpi(&sums, &work, process_ns);
    /* Other threads read the record's head as they go through the store. */
    memcpy((char *)placement + sizeof(Record), (char *)&sums + sizeof(Record),
           sizeof sums - sizeof(Record));
    image->cpus = cpus;
}

static void update(void) {
    uint64_t process_ns = cpu_time(CLOCK_PROCESS_CPUTIME_ID) - process_cpu_at_start;
    look_at_all(false);
    post(process_ns);
    machine_update();
}

static bool is_running(void) { return __atomic_load_n(&placement, __ATOMIC_ACQUIRE); }

void placement_start(void) {
    if (started_ns)
        return;
    KEEP_ERRNO;
    look_at_all(true);
    process_cpu_at_start = cpu_time(CLOCK_PROCESS_CPUTIME_ID);
    started_ns = monotonic_ns();
    due_ns = started_ns + SOONEST_LOOK_NS;
    ImagePlacement head = {.threads = 1};
    ImagePlacement *added = store_add(RECORD_PLACEMENT, &head, sizeof head, sizeof head, ESSENTIAL);
    __atomic_store_n(&placement, added, __ATOMIC_RELEASE);
}

void placement_look(uint64_t now_ns) {
    if (!is_running() || now_ns < due_ns)
        return;
    update();
    uint64_t rest_ns = (now_ns - started_ns) / 4;
    due_ns = now_ns + (rest_ns < LATEST_LOOK_NS ? rest_ns : LATEST_LOOK_NS);
}

void placement_stop(void) {
    if (is_running())
        update();
    placement_disown();
}

void placement_disown(void) { __atomic_store_n(&placement, NULL, __ATOMIC_RELEASE); }

void placement_thread_changed(ProgramThread *thread) {
    if (thread->id || !is_running())
        return;
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    look_at(thread, (pid_t)syscall(SYS_gettid), false);
    pthread_setcancelstate(cancelling, NULL);
}
