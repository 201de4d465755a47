#include "record/run/ending.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/streams.h"
#include "record/job/directory.h"
#include "record/job/last_call.h"
#include "record/job/snapshot.h"
#include "record/nesting.h"
#include "record/recorder.h"
#include "record/run/handlers.h"
#include "record/run/usage.h"
#include "record/samples/fault.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SURVIVED_AFTER_NS (3 * NS_PER_SECOND)
#define SAVING_TAKES_AT_MOST_NS (10 * NS_PER_SECOND)
#define DYING_TAKES_AT_MOST_NS NS_PER_SECOND

typedef struct {
    RankState state;
    int code;
} End;

static pid_t armed_process, ending_thread;
static uint64_t saved_at_ns, doubtful_since_ns;
static const uintptr_t *failed_call; /* the open call of the last error that may be fatal */

/* getpid() in older glibc gives the parent's id after clone(). */
bool ending_is_armed(void) { return armed_process && armed_process == syscall(SYS_getpid); }

static bool is_certain(void) { return __atomic_load_n(&ending_thread, __ATOMIC_ACQUIRE); }

/* A thread that went on would cut the snapshot short, or give the process another status. */
static void let_first_thread_end_process(void) {
    if (!is_certain() || ending_thread == syscall(SYS_gettid))
        return;
    KEEP_ERRNO;
    uint64_t deadline = monotonic_ns() + SAVING_TAKES_AT_MOST_NS;
    for (; monotonic_ns() < deadline; sleep_ns(NS_PER_MS)) {
        uint64_t saved_at = __atomic_load_n(&saved_at_ns, __ATOMIC_ACQUIRE);
        deadline = saved_at ? saved_at + DYING_TAKES_AT_MOST_NS : deadline;
    }
}

static void record_end(End end) {
    usage_update();
    image->end_code = end.code;
    __atomic_store_n(&image->state, end.state, __ATOMIC_RELEASE);
}

static RankState state_now(void) { return __atomic_load_n(&image->state, __ATOMIC_ACQUIRE); }

/* Once Hydra is told to abort, it drops what is still in the pipe. */
static void await_reader(int log) {
    enum { MOST_WAITS = 200 };
    struct stat file;
    if (fstat(log, &file) != 0 || !S_ISFIFO(file.st_mode))
        return;
    for (int waits = 0, unread; waits < MOST_WAITS && ioctl(log, FIONREAD, &unread) == 0 && unread;
         waits++)
        sleep_ns(NS_PER_MS);
}

static void announce(void) {
    char event[160];
    Digits rank = decimal(image->rank), code = decimal(image->end_code);
    if (image->state == RANK_SIGNALLED)
        JOIN(event, "rank ", rank.text, " got ", signal_name(image->end_code));
    else if (image->state == RANK_ABORTED)
        JOIN(event, "rank ", rank.text, " aborted with code ", code.text);
    else if (image->state == RANK_EXITED)
        JOIN(event, "rank ", rank.text, " exited with status ", code.text, " before MPI_Finalize");
    else
        JOIN(event, "rank ", rank.text, " was stopped before the profile was written");
    char sentence[200];
    JOIN(sentence, event, "; to read the profile: ");
    snapshot_announce(sentence, "report");
    await_reader(job_error());
}

static bool has_telling_stack(int signal) { return signal_is_fault(signal) || signal == SIGABRT; }

/* A profile that is nearly written is worth more than a snapshot, which it would also remove. The
 * wait is short, since a launcher's SIGKILL follows its SIGTERM within a second. */
static bool save_snapshot(void) {
    enum { MOST_WAITS = 300 };
    for (int waits = 0; waits < MOST_WAITS && node_is_writing(); waits++)
        sleep_ns(NS_PER_MS);
    return snapshot_now();
}

static void save_and_announce(void) {
    if (save_snapshot() && output_first_to(&node->said_ending, MARK_ENDED))
        announce();
    last_call(image->state, image->end_code);
}

/* After a fatal error MPICH leaves by exit() or abort(), and MPICH 5 may crash on its way out. */
static bool follows_fatal_error(End end) {
    if (end.state != RANK_SIGNALLED)
        return end.state == RANK_EXITED;
    return has_telling_stack(end.code) && failed_call && failed_call == recorder->open_call &&
           !nesting_in_handler();
}

static void save_end(void *given) {
    const End *end = given;
    pid_t none = 0;
    if (!__atomic_compare_exchange_n(&ending_thread, &none, (pid_t)syscall(SYS_gettid), false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return;
    if (state_now() == RANK_RUNNING || (state_now() == RANK_ABORTED && !follows_fatal_error(*end)))
        record_end(*end);
    if (state_now() != RANK_SIGNALLED || !has_telling_stack(image->end_code))
        fault_forget();
    if (job_is_short())
        output_discard();
    else
        save_and_announce();
    __atomic_store_n(&saved_at_ns, monotonic_ns(), __ATOMIC_RELEASE);
}

/* However a handler ends the process, its signal is the cause. */
static void end_with(End end, const ucontext_t *interrupted) {
    if (!ending_is_armed())
        return;
    int signal = signal_being_handled(interrupted);
    if (!is_certain())
        run_undisturbed(save_end, signal ? &(End){RANK_SIGNALLED, signal} : &end);
    let_first_thread_end_process();
}

void ending_now(RankState state, int code) { end_with((End){state, code}, NULL); }

bool ending_is_near(void) { return state_now() != RANK_RUNNING || signal_being_handled(NULL); }

/* Some programs take thousands of faults or errors a second on purpose. */
static bool may_spend_snapshot(void) {
    enum { BURST = 8 };
    uint64_t now = monotonic_ns();
    static uint64_t paid_until_ns;
    uint64_t paid = __atomic_load_n(&paid_until_ns, __ATOMIC_RELAXED);
    if (paid > now + BURST * SURVIVED_AFTER_NS)
        return false;
    __atomic_store_n(&paid_until_ns, (paid > now ? paid : now) + SURVIVED_AFTER_NS,
                     __ATOMIC_RELAXED);
    return true;
}

static void save_figures(void *unused) {
    (void)unused;
    save_snapshot();
}

/* A second fault in the handler kills the process unseen, and the node's other ranks then find this
 * mark. It goes when the handler returns, or the thread calls MPI, or time passes. */
static void suspect(int fault) {
    if (state_now() != RANK_RUNNING)
        return;
    __atomic_store_n(&doubtful_since_ns, monotonic_ns(), __ATOMIC_RELEASE);
    image->end_code = fault;
    __atomic_or_fetch(&recorder->alerts, ALERT_FAULTED, __ATOMIC_RELAXED);
}

static void note_fault(void *context) { fault_note(context); }

/* The program may survive a signal that it handles, so only the figures are saved beforehand. */
static void on_signal(int signal, siginfo_t *info, void *context) {
    Action action = signal_take_action(signal);
    if (has_telling_stack(signal) && ending_is_armed() && !is_certain() &&
        !signal_being_handled(context))
        run_undisturbed(note_fault, context);
    if (action.disposition == SIG_DFL || !handler_has_room(signal, action, context)) {
        end_with((End){RANK_SIGNALLED, signal}, context);
        signal_die_on_return(signal, info, context);
        return;
    }
    bool in_doubt = ending_is_armed() && !is_certain();
    if (in_doubt && may_spend_snapshot())
        run_undisturbed(save_figures, NULL);
    if (in_doubt && signal_is_fault(signal))
        suspect(signal);
    handler_run(signal, action, info, context);
    if (in_doubt && !is_certain())
        recorders_clear_suspicion();
    if (raised_by_abort(signal, info, context))
        end_with((End){RANK_SIGNALLED, signal}, context);
}

void ending_arm(void) {
    armed_process = (pid_t)syscall(SYS_getpid);
    signals_watch(on_signal);
}

void ending_disarm(void) {
    if (ending_is_armed())
        let_first_thread_end_process();
    if (armed_process)
        signals_restore();
    armed_process = 0;
}

void ending_may_come(RankState state, int code) {
    if (!ending_is_armed() || is_certain() || state_now() != RANK_RUNNING || !may_spend_snapshot())
        return;
    KEEP_ERRNO;
    __atomic_store_n(&doubtful_since_ns, monotonic_ns(), __ATOMIC_RELEASE);
    failed_call = recorder->open_call;
    record_end((End){state, code});
    run_undisturbed(save_figures, NULL);
}

/* The snapshot that tells of the end is written again. */
void ending_averted(void) {
    uint32_t state = state_now();
    if (state == RANK_RUNNING || state == RANK_FINALIZED || !ending_is_armed())
        return;
    if (is_certain()) {
        let_first_thread_end_process();
    } else if (__atomic_compare_exchange_n(&image->state, &state, RANK_RUNNING, false,
                                           __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
        recorders_clear_suspicion();
        run_undisturbed(save_figures, NULL);
    }
}

void ending_review(void) {
    uint64_t since = __atomic_load_n(&doubtful_since_ns, __ATOMIC_ACQUIRE);
    if (!since || is_certain() || monotonic_ns() < since + SURVIVED_AFTER_NS)
        return;
    ending_averted();
    recorders_clear_suspicion();
    fault_forget();
}
