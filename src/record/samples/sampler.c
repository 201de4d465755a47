#include "record/samples/sampler.h"

#include "base/log.h"
#include "record/samples/balance.h"
#include "record/samples/blocked.h"
#include "record/samples/delay.h"
#include "record/samples/fault.h"
#include "record/samples/running.h"
#include "record/samples/stretch.h"
#include "record/samples/task_files.h"
#include "record/samples/timer.h"

#include <pthread.h>
#include <time.h>

/* Threads begin and end side by side, and hold this only against a change for all of them. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static enum { NOT_STARTED, SAMPLING, STOPPED, OVER } stage;
static bool paused;

static bool is_sampling(void) { return __atomic_load_n(&stage, __ATOMIC_SEQ_CST) == SAMPLING; }

static Holder holder_for(const ProgramThread *thread) {
    return thread == front->this_thread() ? HELD_BY_ITSELF : HELD_BY_OTHER;
}

static void follow(ProgramThread *program, pid_t id, bool newborn) {
    SampledThread *thread = thread_claim();
    if (!thread || !thread_hold(thread, holder_for(program)))
        return;
    __atomic_store_n(&thread->times.id, id, __ATOMIC_RELAXED);
    __atomic_store_n(&thread->alive, true, __ATOMIC_RELAXED);
    __atomic_store_n(&program->sampled, thread, __ATOMIC_RELEASE);
    thread_set_recorder(thread, __atomic_load_n(&program->recorder, __ATOMIC_SEQ_CST));
    thread_count_time(thread, !paused);
    blocked_begin(thread, newborn);
    running_begin(thread);
    thread_release(thread);
}

/* Returns whether the thread's record is held. */
static bool stop_following(ProgramThread *program) {
    SampledThread *thread = program->sampled;
    bool held = thread_hold(thread, holder_for(program));
    running_end(thread);
    thread_count_time(thread, false);
    if (held)
        blocked_end(thread);
    __atomic_store_n(&thread->alive, false, __ATOMIC_RELAXED);
    thread->times.stack = 0;
    return held;
}

static void forget(ProgramThread *program) {
    SampledThread *thread = program->sampled;
    bool held = stop_following(program);
    __atomic_store_n(&program->sampled, NULL, __ATOMIC_RELEASE);
    if (!held)
        return;
    stretch_abandon(thread);
    thread_set_recorder(thread, NULL);
    thread_release(thread);
    thread_give_up(thread);
}

static void follow_if_new(ProgramThread *program, bool newborn) {
    pid_t id = __atomic_load_n(&program->id, __ATOMIC_SEQ_CST);
    if (id && !program->sampled)
        follow(program, id, newborn);
}

typedef enum { OWN_THREAD, ALL_THREADS } Scope;

static _Thread_local int cancelling __attribute__((tls_model("initial-exec")));

static void unlock(void) {
    pthread_rwlock_unlock(&lock);
    pthread_setcancelstate(cancelling, NULL);
}

static bool take_lock(Scope scope) {
    if ((scope == ALL_THREADS ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&lock) != 0)
        return false;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    return true;
}

/* Returns false, without the lock, unless the sampler runs. */
static bool lock_if_sampling(Scope scope) {
    if (!is_sampling() || !take_lock(scope))
        return false;
    if (is_sampling())
        return true;
    unlock();
    return false;
}

void sampler_thread_changed(ProgramThread *thread) {
    if (!lock_if_sampling(OWN_THREAD))
        return;
    if (!thread->id && thread->sampled)
        forget(thread);
    follow_if_new(thread, true);
    unlock();
}

void sampler_gain_recorder(Recorder *own) {
    ProgramThread *program = front->adopt_this_thread();
    if (program)
        __atomic_store_n(&program->recorder, own, __ATOMIC_SEQ_CST);
    if (!program || !lock_if_sampling(OWN_THREAD))
        return;
    if (program->sampled && thread_hold(program->sampled, HELD_BY_ITSELF)) {
        SampledThread *thread = program->sampled;
        thread_set_recorder(thread, own);
        stretch_call_begins(thread, false);
        thread_release(thread);
    }
    unlock();
}

void sampler_lose_recorder(void) {
    ProgramThread *program = front->this_thread();
    if (program)
        __atomic_store_n(&program->recorder, NULL, __ATOMIC_SEQ_CST);
    if (!program || !lock_if_sampling(OWN_THREAD))
        return;
    if (program->sampled)
        forget(program);
    unlock();
}

static void turn_off(const char *reason) {
    char sentence[200];
    JOIN(sentence, "Time outside MPI is not sampled: ", reason, ".");
    store_fact(FACT_NOTE, sentence);
}

void sampler_start(uint64_t rate) {
    if (stage != NOT_STARTED)
        return;
    KEEP_ERRNO;
    const char *trouble = rate ? timers_open(running_take_signal) : NULL;
    if (trouble)
        turn_off(trouble);
    if (trouble || !rate) {
        __atomic_store_n(&stage, OVER, __ATOMIC_SEQ_CST);
        return;
    }
    pace_choose(rate);
    image->flags |= IMAGE_SAMPLED | IMAGE_FILES;
#if defined(__aarch64__)
    image->flags |= IMAGE_AARCH64;
#endif
    if (!take_lock(ALL_THREADS))
        return;
    __atomic_store_n(&stage, SAMPLING, __ATOMIC_SEQ_CST);
    if (front->this_thread())
        follow_if_new(front->this_thread(), false);
    for (ProgramThread *each = front->first_thread(); each; each = each->next)
        follow_if_new(each, false);
    unlock();
}

void sampler_pause(bool wanted) {
    if (!lock_if_sampling(ALL_THREADS))
        return;
    paused = wanted;
    for (SampledThread *each = sampled_threads(); each; each = each->next)
        if (each->alive)
            thread_count_time(each, !paused);
    unlock();
}

static void tell_stretch(bool can_wait) {
    SampledThread *thread = this_sampled_thread();
    if (thread && thread->recorder && thread_hold(thread, HELD_BY_ITSELF)) {
        stretch_call_begins(thread, can_wait);
        thread_release(thread);
    }
}

/* MPI_Finalize begins to wait only after the program's callbacks, in sampler_stop(). */
void sampler_call_begins(FunctionId function) {
    const FunctionInfo *info = &function_info[function];
    if (is_sampling())
        tell_stretch(kind_can_wait(info->kind) && info->kind != KIND_FINALIZE &&
                     !(info->traits & TRAIT_NONBLOCKING));
}

void sampler_stop(void) {
    if (!lock_if_sampling(ALL_THREADS))
        return;
    __atomic_store_n(&stage, STOPPED, __ATOMIC_SEQ_CST);
    for (ProgramThread *each = front->first_thread(); each; each = each->next)
        if (each->sampled && stop_following(each))
            thread_release(each->sampled);
    unlock();
    tell_stretch(true);
}

/* A timer on user time never expires within a system call. */
static void note_misplaced_kernel_time(void) {
    enum { NOTABLE_PART = 10, LEAST_MS = 300 };
    uint64_t system_ns = __atomic_load_n(&image->system_ns, __ATOMIC_RELAXED);
    if (timers_count_user_time() && system_ns > LEAST_MS * NS_PER_MS &&
        system_ns > __atomic_load_n(&image->user_ns, __ATOMIC_RELAXED) / NOTABLE_PART)
        store_fact(FACT_NOTE, "Much time went on system calls. A kernel this old cannot sample "
                              "them, so outside MPI they count for the code that ran next.");
}

void sampler_seal(void) {
    fault_forget();
    if (stage != STOPPED)
        return;
    stage = OVER;
    note_misplaced_kernel_time();
    blocked_close();
    for (SampledThread *each = sampled_threads(); each; each = each->next)
        stretch_abandon(each);
    samples_balance();
}

/* A child's descriptors would keep the parent's events alive past an exec(). */
void sampler_disown(void) {
    for (SampledThread *each = sampled_threads(); each && is_sampling(); each = each->next)
        delay_disown(each);
    stage = OVER;
}

uint64_t sampler_look(uint64_t now_ns) {
    static uint64_t due_ns, soonest_ns; /* a turn that comes a little early saves a waking */
    if (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) == NOT_STARTED)
        return now_ns + 10 * NS_PER_MS;
    if (!is_sampling())
        return UINT64_MAX;
    if (now_ns < soonest_ns)
        return due_ns;
    pace_calibrate();
    delays_provide();
    uint64_t rest_ns = blocked_round();
    due_ns = now_ns + rest_ns;
    soonest_ns = now_ns + rest_ns / 2;
    return due_ns;
}
