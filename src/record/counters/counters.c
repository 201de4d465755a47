#include "record/counters/counters.h"

#include "base/log.h"
#include "base/settings.h"
#include "record/counters/accounts.h"
#include "record/counters/meter.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OUTSIDE_MPI, IN_MPI, SIDES };

/* Later threads take over the entries of those that have ended. */
typedef struct CountedThread {
    /* Only the thread itself changes these: see end_span(). */
    Ticks span_began, brief_spans[SIDES];
    bool span_began_unread;

    const void *holder; /* of all that follows */
    pid_t id;
    Meter meter;
    ImageCount unbooked[SIDES][MOST_EVENTS];
    Ticks settled_spans[SIDES];
} CountedThread;

static enum { OFF, OPEN, COUNTING, OVER } stage;
static EventPlan *plan;
static ProgramThread *leader; /* started MPI; threads with no region of their own are in its */
static Ticks millisecond, brief_span, brief_call, gathering_allowance, gathering_paid_until;

/* Its address tells the threads apart. */
static _Thread_local char self __attribute__((tls_model("initial-exec")));

bool counters_are_on(void) {
    int now = __atomic_load_n(&stage, __ATOMIC_SEQ_CST);
    return now == OPEN || now == COUNTING;
}

static bool try_hold(CountedThread *thread) {
    const void *none = NULL;
    return __atomic_compare_exchange_n(&thread->holder, &none, &self, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

/* Does not wait for ever, nor in a handler that has interrupted the holder. */
static bool hold(CountedThread *thread) {
    enum { SPINS = 2000, NAPS = 2000, NAP_NS = 20000 };
    for (int tries = 0; !try_hold(thread); tries++) {
        if (__atomic_load_n(&thread->holder, __ATOMIC_RELAXED) == &self || tries == SPINS + NAPS)
            return false;
        KEEP_ERRNO;
        if (tries >= SPINS)
            syscall(SYS_nanosleep, &(struct timespec){0, NAP_NS}, NULL);
    }
    return true;
}

static void release(CountedThread *thread) {
    __atomic_store_n(&thread->holder, NULL, __ATOMIC_RELEASE);
}

static CountedThread *counted(const ProgramThread *thread) {
    return thread ? __atomic_load_n(&thread->counted, __ATOMIC_SEQ_CST) : NULL;
}

static const Recorder *recorder_of(const ProgramThread *thread) {
    return __atomic_load_n(&thread->recorder, __ATOMIC_ACQUIRE);
}

static Ref own_region(const ProgramThread *thread) {
    const Recorder *own = recorder_of(thread);
    return own ? __atomic_load_n(&own->thread.region, __ATOMIC_RELAXED) : 0;
}

INLINE void move(uint64_t *from, uint64_t *to, uint64_t amount) {
    amount = amount < *from ? amount : *from;
    *from -= amount;
    *to += amount;
}

/* A reading for one side also holds the time of the other's brief spans since the last. */
static void settle_brief_spans(CountedThread *thread, int side) {
    int other = side == IN_MPI ? OUTSIDE_MPI : IN_MPI;
    Ticks unsettled[SIDES];
    for (int each = 0; each < SIDES; each++) {
        unsettled[each] = __atomic_load_n(&thread->brief_spans[each], __ATOMIC_RELAXED) -
                          thread->settled_spans[each];
        thread->settled_spans[each] += unsettled[each];
    }
    uint64_t ns = (uint64_t)((unsigned __int128)unsettled[other] * NS_PER_MS / millisecond);
    for (size_t i = 0; ns && i < plan->event_count; i++) {
        ImageCount *from = &thread->unbooked[side][i], *to = &thread->unbooked[other][i];
        if (event_is_software(&plan->events[i]))
            move(&from->enabled_ns, &to->enabled_ns, ns);
        if (event_is_clock(&plan->events[i]))
            move(&from->count, &to->count, ns);
    }
}

static void take_reading(CountedThread *thread, int side, unsigned reader) {
    if (UNLIKELY(!meter_read(&thread->meter, reader, thread->unbooked[side])))
        NOTE_ONCE("The program closed descriptors of the counters, which lack what came after.");
    if (!(reader & READ_HARDWARE_ONLY))
        settle_brief_spans(thread, side);
}

/* The caller holds the thread's entry. */
static void book(const ProgramThread *program) {
    CountedThread *thread = counted(program);
    const Recorder *own = recorder_of(program);
    bool in_mpi = own && __atomic_load_n(&own->open_call, __ATOMIC_RELAXED);
    bool is_caller = program == front->this_thread() &&
                     __atomic_load_n(&program->id, __ATOMIC_RELAXED) == thread->id;
    take_reading(thread, in_mpi ? IN_MPI : OUTSIDE_MPI, is_caller ? READ_BY_ITSELF : 0);
    bool is_wanted = __atomic_load_n(&stage, __ATOMIC_RELAXED) == COUNTING &&
                     !__atomic_load_n(&image->paused_since, __ATOMIC_RELAXED);
    Ref region = own_region(program) ?: own_region(leader);
    for (int side = 0; side < SIDES; side++) {
        if (is_wanted)
            accounts_add(region, side == IN_MPI, thread->unbooked[side]);
        memset(thread->unbooked[side], 0, plan->event_count * sizeof(ImageCount));
    }
}

/* Returns false if the thread is not being counted. */
static bool try_to_book(const ProgramThread *program) {
    CountedThread *thread = counted(program);
    if (!thread || !try_hold(thread))
        return false;
    bool is_open = thread->meter.plan;
    if (is_open)
        book(program);
    release(thread);
    return is_open;
}

static CountedThread *entry_for(ProgramThread *program) {
    CountedThread *known = counted(program);
    CountedThread *added = known ? NULL : store_allocate_lasting(sizeof *added, ESSENTIAL);
    bool is_ours = added && __atomic_compare_exchange_n(&program->counted, &known, added, false,
                                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return is_ours ? added : known;
}

static void note_uncounted_thread(void) {
    if (errno == EMFILE)
        NOTE_ONCE("The counters lack some threads, for which `ulimit -n` left no descriptors.");
    else if (errno != ESRCH)
        NOTE_ONCE("The counters lack some threads, for which the kernel refused them.");
}

/* Makes the entry count the thread that now has it, if any. */
static void follow(ProgramThread *program) {
    CountedThread *thread = entry_for(program);
    if (!thread || !hold(thread))
        return;
    pid_t id = counters_are_on() ? __atomic_load_n(&program->id, __ATOMIC_SEQ_CST) : 0;
    if (id != thread->id) {
        if (thread->meter.plan)
            book(program);
        meter_close(&thread->meter);
        thread->id = id;
        if (id && !meter_open(&thread->meter, plan, id))
            note_uncounted_thread();
    }
    release(thread);
}

static void follow_all(void) {
    for (ProgramThread *each = front->first_thread(); each; each = each->next)
        follow(each);
}

void counters_thread_changed(ProgramThread *thread) {
    if (!counters_are_on())
        return;
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    follow(thread);
    pthread_setcancelstate(cancelling, NULL);
}

static void tell_limits(void) {
    char sentence[sizeof plan->trouble + 32];
    JOIN(sentence, "Not counted: ", plan->trouble, ".");
    if (*plan->trouble)
        store_fact(FACT_NOTE, sentence);
    if (*plan->trouble && image->rank == 0)
        SAY("MPIPROF_COUNTERS: the job goes on without ", plan->trouble);
    if (plan->lacks_kernel_mode)
        store_fact(FACT_NOTE, "Software events are counted in user mode only, since "
                              "kernel.perf_event_paranoid hides the rest.");
}

void counters_open(void) {
    enum { BRIEF_SPAN_NS = 200, BRIEF_CALL_NS = 20000, GATHERING_ALLOWANCE_NS = 1000000000 };
    const char *names = setting_text(SETTING_COUNTERS);
    if (stage != OFF || !*names)
        return;
    KEEP_ERRNO;
    __atomic_store_n(&stage, OVER, __ATOMIC_SEQ_CST);
    leader = front->adopt_this_thread();
    if (!leader || !(plan = malloc(sizeof *plan)))
        return;
    event_plan_make(plan, names);
    tell_limits();
    if (!plan->event_count || !accounts_open(plan))
        return;
    millisecond = ticks_in(NS_PER_MS) ?: 1;
    brief_span = ticks_in(BRIEF_SPAN_NS);
    brief_call = ticks_in(BRIEF_CALL_NS);
    gathering_allowance = ticks_in(GATHERING_ALLOWANCE_NS);
    __atomic_store_n(&stage, OPEN, __ATOMIC_SEQ_CST);
    follow_all();
    recorders_count_events();
}

void counters_gather(void) {
    if (!counters_are_on())
        return;
    for (const ProgramThread *each = front->first_thread(); each; each = each->next)
        try_to_book(each);
}

void counters_start(void) {
    if (stage != OPEN)
        return;
    counters_gather();
    __atomic_store_n(&stage, COUNTING, __ATOMIC_SEQ_CST);
}

void counters_stop(void) {
    if (!counters_are_on())
        return;
    counters_gather();
    __atomic_store_n(&stage, OVER, __ATOMIC_SEQ_CST);
    follow_all();
}

void counters_disown(void) {
    for (ProgramThread *each = front->first_thread(); each; each = each->next)
        if (each->counted)
            meter_disown(&each->counted->meter);
    stage = OVER;
}

INLINE CountedThread *own_entry(void) {
    return counters_are_on() ? counted(front->this_thread()) : NULL;
}

/* A span is a call, or the time between two. Software events need a system call to read, but none
 * of them fits in a span that is briefer than a fault or a switch: it only adds its length to the
 * clocks. */
INLINE void end_span(int side) {
    CountedThread *thread = own_entry();
    if (!thread)
        return;
    Ticks now = clock_now(), length = now - thread->span_began;
    bool is_brief = length < brief_span;
    bool is_just_now = side == IN_MPI && length < brief_call && !thread->span_began_unread;
    if (is_brief)
        __atomic_store_n(&thread->brief_spans[side], thread->brief_spans[side] + length,
                         __ATOMIC_RELAXED);
    if ((!is_brief || plan->hardware_group_count) && hold(thread)) {
        take_reading(thread, side,
                     READ_BY_ITSELF | (is_brief ? READ_HARDWARE_ONLY : 0) |
                         (is_just_now ? READ_JUST_NOW : 0));
        release(thread);
        now = clock_now();
    }
    thread->span_began = now;
    thread->span_began_unread = is_brief;
}

void counters_call_begins(void) { end_span(OUTSIDE_MPI); }
void counters_call_ends(void) { end_span(IN_MPI); }

/* Reading another thread takes a system call, and interrupts it. Once that has taken a hundredth of
 * the time, the next region to end gets all that they have counted since, as a sample would. */
static void book_followers(Ticks now) {
    enum { PARTS_OF_THE_TIME = 100 };
    if (gathering_paid_until > now + gathering_allowance) {
        NOTE_ONCE("Regions changed too often to read the counters of all threads each time, so "
                  "those of brief regions are estimates.");
        return;
    }
    Ticks started = clock_now();
    bool any = false;
    for (const ProgramThread *each = front->first_thread(); each; each = each->next)
        any |= each != leader && !own_region(each) && try_to_book(each);
    if (!any)
        return;
    Ticks cost = clock_now() - started;
    gathering_paid_until =
        (gathering_paid_until > now ? gathering_paid_until : now) + PARTS_OF_THE_TIME * cost;
    store_add_cost(cost);
}

void counters_region_changes(Ticks now) {
    CountedThread *thread = own_entry();
    if (!thread || !hold(thread))
        return;
    const ProgramThread *program = front->this_thread();
    book(program);
    release(thread);
    if (program == leader)
        book_followers(now);
}
