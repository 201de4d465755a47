/* A thread as the sampler follows it. It lives in the image, behind the part that snapshots read.
 * The next new thread carries on where one that has ended left off, so that many short threads
 * take no more memory than one long one, and are sampled as fairly. */
#ifndef MPIPROF_SAMPLES_THREAD_H
#define MPIPROF_SAMPLES_THREAD_H

#include "record/recorder.h"
#include "record/samples/lockstep.h"

typedef struct SampleCell SampleCell;

/* Sums the growth of some counter while it runs. */
typedef struct {
    int64_t offset, stopped_at;
} Stopwatch;

/* For stretch.c: the samples since the last call that could wait. */
typedef struct {
    SampleCell *cells;
    enum { STRETCH_OPEN, STRETCH_IN_BURST, STRETCH_POLLING } stage;
    /* The rest are from when that next call began. */
    Ticks ended, compute;
    Ticks mpi_before; /* the recorder's `mpi_time` */
    Ref call;         /* 0 until it has returned */
    uint32_t later_calls;
    Ticks polling_since; /* of the loop of polls in its burst, which tells it from a later one */
} Stretch;

/* How often a thread has left its core. */
typedef struct {
    long sleeps, preemptions;
} Switches;

/* For running.c: the thread at its latest signal. */
typedef struct {
    Ticks at;
    uint64_t cpu_ns;
    Switches switches, recent_switches; /* the latter fade */
    uint64_t next_ns;                   /* the CPU time from then to the next */
    Lapse ran, ready;                   /* up to then, with no sample taken yet */
    uint64_t ticked_ns; /* its time by the kernel's ticks; 0 unless it has slept lately */
    Lapse owed;         /* CPU time that the ticks have not shown yet */
} LastSignal;

/* For delay.c. */
typedef struct {
    int64_t credit; /* from samples that found the thread reading the clock */
    uint64_t event; /* the kernel's id; 0 if it has none */
    int file, postponements;
    bool armed;
} Delay;

/* For blocked.c: the thread when the watcher last looked closely. */
typedef struct {
    Ticks at;
    uint64_t cpu_ns, queued_ns;
    uint64_t turns; /* on a core */
    Lapse outside;
    enum { SEEN_AWAKE, SEEN_BLOCKED, SEEN_BLOCKED_UNRECORDED } state;
    Ticks state_since;
    Lapse woken;          /* time in the queue after sleeps, since it was last found in one */
    Lapse lately_blocked; /* in about the last two seconds */
    Ref stack;
    Activity activity;
    int32_t system_call;
    Ref file; /* as in ImageSampleKey */
    int descriptor;
} LastLook;

/* For latest.c: its most recent samples. */
typedef struct {
    Ticks since;
    uint64_t samples;
    Ref common, common_before; /* the stack that they share, and that of the window before */
} Window;

/* For balance.c: what some of the thread's cells hold, and what they lack. */
typedef struct {
    Lapse held, lacking;
} Shortfall;

typedef enum { HELD_BY_NONE, HELD_BY_ITSELF, HELD_BY_OTHER } Holder;

typedef struct SampledThread {
    ImageThreadTimes times;
    struct SampledThread *next;
    Holder holder; /* of all that follows, but for the stopwatches */
    bool taken, alive, counting;
    Recorder *recorder;
    Stopwatch watched, outside, cpu;
    Lapse booked;   /* the time in its cells */
    Lapse unplaced; /* time for which it is known to have been blocked, but not where */
    int timer;      /* -1 if it has none */
    Walk *walk;
    struct FileRoom *file_room;
    Stretch stretch;
    Shortfall shortfalls[2];
    LastSignal signal;
    Delay delay;
    Lockstep lockstep;
    LastLook look;
    Ticks glanced_at; /* by the watcher, which alone uses this */
    Window window;
} SampledThread;

/* The list only grows, so it can be walked without a lock. */
SampledThread *sampled_threads(void);

/* A record that no living thread has; NULL without memory. */
SampledThread *thread_claim(void);
void thread_give_up(SampledThread *thread);

/* The rest are safe in a signal handler. */

SampledThread *this_sampled_thread(void);

bool thread_try_hold(SampledThread *thread, Holder holder);

/* Waits for another thread, but not for ever: a handler may have left its work by longjmp(). */
bool thread_hold(SampledThread *thread, Holder holder);
void thread_release(SampledThread *thread);

/* The kernel's clocks of a thread's CPU time. The first two count the ticks that find it running.
 */
typedef enum { ALL_TICKS, USER_TICKS, EXACT_TIME } ThreadClock;
clockid_t thread_clock(const SampledThread *thread, ThreadClock clock);
uint64_t thread_clock_ns(const SampledThread *thread, ThreadClock clock); /* 0 if it is gone */

INLINE uint64_t thread_cpu_ns(const SampledThread *thread) {
    return thread_clock_ns(thread, EXACT_TIME);
}

void thread_count_time(SampledThread *thread, bool counting); /* starts or stops the stopwatches */
void thread_set_recorder(SampledThread *thread, Recorder *own);
void thread_post_times(SampledThread *thread, Ticks now, uint64_t cpu_ns);

/* False in MPI, in a pause, and once the rank has ended. */
bool thread_is_recorded(const SampledThread *thread);

/* Its time outside MPI and pauses, as measured. */
Lapse thread_outside(const SampledThread *thread, Ticks now);

/* The part of that for which no sample stands yet. */
INLINE Lapse thread_unbooked(const SampledThread *thread, Ticks now) {
    return thread_outside(thread, now) - thread->booked;
}

#endif
