#include "record/run/signals.h"

#include "base/clock.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc's own, whatever is preloaded. */
int __sigaction(int signal, const struct sigaction *action, struct sigaction *old);

typedef enum {
    MILD,  /* ends the run only if the program has no handler */
    GRAVE, /* likely to end it in any case */
    FAULT
} Gravity;

typedef struct {
    int number;
    Gravity gravity;
    const char *name;
    Action wanted;  /* by the program */
    int open_calls; /* of sigaction() and its like */
} Watched;

#define WATCH(signal, how_grave)                                                                   \
    { .number = (signal), .gravity = (how_grave), .name = #signal }

static Watched watched[] = {
    WATCH(SIGSEGV, FAULT), WATCH(SIGBUS, FAULT),  WATCH(SIGFPE, FAULT), WATCH(SIGILL, FAULT),
    WATCH(SIGABRT, GRAVE), WATCH(SIGTERM, GRAVE), WATCH(SIGINT, GRAVE), WATCH(SIGXCPU, GRAVE),
    WATCH(SIGHUP, GRAVE),  WATCH(SIGQUIT, GRAVE), WATCH(SIGTRAP, MILD), WATCH(SIGUSR1, MILD),
    WATCH(SIGUSR2, MILD),  WATCH(SIGALRM, MILD),  WATCH(SIGXFSZ, MILD), WATCH(SIGPIPE, MILD),
    WATCH(SIGSYS, MILD),
};

static Handler *own_handler;
static pid_t watching_process;
static bool locked;

static Watched *find(int signal) {
    for (size_t i = 0; i < LENGTH(watched); i++)
        if (watched[i].number == signal)
            return &watched[i];
    return NULL;
}

const char *signal_name(int signal) { return find(signal) ? find(signal)->name : "a signal"; }
bool signal_is_fault(int signal) { return find(signal) && find(signal)->gravity == FAULT; }

Action kernel_action(int signal) {
    Action action = {0};
    syscall(SYS_rt_sigaction, signal, NULL, &action, sizeof action.mask);
    return action;
}

void set_kernel_action(int signal, Action action) {
    syscall(SYS_rt_sigaction, signal, &action, NULL, sizeof action.mask);
}

static bool may_end_run(const Watched *signal, Action action) {
    /* The first process of a container does not get the signals that it has no handler for. */
    if (action.disposition == SIG_DFL)
        return watching_process != 1 || signal->gravity == FAULT;
    return action.disposition != SIG_IGN && signal->gravity != MILD;
}

static void stand_in_for(Watched *signal, Action action) {
    signal->wanted = action;
    struct sigaction ours = {.sa_sigaction = own_handler,
                             .sa_flags = (int)((action.flags | SA_SIGINFO) & ~SA_RESETHAND)};
    memcpy(&ours.sa_mask, &action.mask, sizeof action.mask);
    if (action.disposition == SIG_DFL) {
        sigfillset(&ours.sa_mask);
        ours.sa_flags &= ~SA_NODEFER;
    }
    /* After a stack overflow, a handler can run only on another stack. */
    if (signal->number == SIGSEGV)
        ours.sa_flags |= SA_ONSTACK;
    __sigaction(signal->number, &ours, NULL);
}

static void cover(Watched *signal) {
    Action action = kernel_action(signal->number);
    if (action.handler != own_handler && may_end_run(signal, action))
        stand_in_for(signal, action);
}

/* siginterrupt() changes one flag of whatever action it finds. */
static void uncover_as(int signal, Action wanted) {
    Action action = kernel_action(signal);
    wanted.flags = (wanted.flags & ~(unsigned long)SA_RESTART) | (action.flags & SA_RESTART);
    if (action.handler == own_handler)
        set_kernel_action(signal, wanted);
}

static void uncover(const Watched *signal) { uncover_as(signal->number, signal->wanted); }

/* A child has actions of its own, but may share this memory or have copied a lock that was held. */
static bool is_watching(void) {
    return __atomic_load_n(&watching_process, __ATOMIC_ACQUIRE) == syscall(SYS_getpid);
}

static uint64_t lock(void) {
    uint64_t mask = signals_block();
    while (__atomic_exchange_n(&locked, true, __ATOMIC_ACQUIRE))
        sleep_ns(1000);
    return mask;
}

static void unlock(uint64_t mask) {
    __atomic_store_n(&locked, false, __ATOMIC_RELEASE);
    signals_unblock(mask);
}

void signal_call_begins(int number) {
    Watched *signal = find(number);
    if (!signal || !__atomic_load_n(&watching_process, __ATOMIC_ACQUIRE))
        return;
    if (!is_watching()) {
        uncover(signal);
        return;
    }
    uint64_t mask = lock();
    signal->open_calls++;
    uncover(signal);
    unlock(mask);
}

void signal_call_ends(int number) {
    Watched *signal = find(number);
    if (!signal || !is_watching())
        return;
    uint64_t mask = lock();
    if (signal->open_calls)
        signal->open_calls--;
    if (!signal->open_calls && watching_process)
        cover(signal);
    unlock(mask);
}

static Action without_handler(Action action) {
    action.disposition = SIG_DFL;
    return action;
}

/* The default action must not reach the kernel even for a moment: other threads are dying too. */
static Action reset_if(Watched *signal, bool always) {
    uint64_t mask = lock();
    Action before = signal->wanted, after = without_handler(before);
    if (always || before.flags & SA_RESETHAND) {
        if (may_end_run(signal, after) && kernel_action(signal->number).handler == own_handler)
            stand_in_for(signal, after);
        else
            set_kernel_action(signal->number, after);
    }
    unlock(mask);
    return before;
}

bool signal_reset(int number, struct sigaction *old) {
    Watched *signal = find(number);
    if (!signal || !is_watching() || kernel_action(number).handler != own_handler)
        return false;
    Action before = reset_if(signal, true);
    *old = (struct sigaction){.sa_sigaction = before.handler,
                              .sa_flags = (int)before.flags,
                              .sa_restorer = before.restorer};
    memcpy(&old->sa_mask, &before.mask, sizeof before.mask);
    return true;
}

Action signal_take_action(int number) {
    Watched *signal = find(number);
    if (is_watching())
        return reset_if(signal, false);
    if (signal->wanted.flags & SA_RESETHAND)
        uncover_as(number, without_handler(signal->wanted));
    return signal->wanted;
}

/* It keeps its details, for a core dump. The mask that comes back may be from before sigsuspend().
 */
void signal_die_on_return(int number, siginfo_t *info, ucontext_t *context) {
    signals_block();
    set_kernel_action(number, (Action){.disposition = SIG_DFL});
    sigdelset(&context->uc_sigmask, number);
    if (syscall(SYS_rt_tgsigqueueinfo, syscall(SYS_getpid), syscall(SYS_gettid), number, info) != 0)
        raise(number);
}

void signals_watch(Handler *ours) {
    uint64_t mask = lock();
    own_handler = ours;
    __atomic_store_n(&watching_process, (pid_t)syscall(SYS_getpid), __ATOMIC_RELEASE);
    for (Watched *signal = watched; signal < watched + LENGTH(watched); signal++)
        cover(signal);
    unlock(mask);
}

void signals_restore(void) {
    bool shared = is_watching();
    uint64_t mask = shared ? lock() : 0;
    for (const Watched *signal = watched; signal < watched + LENGTH(watched); signal++)
        uncover(signal);
    __atomic_store_n(&watching_process, 0, __ATOMIC_RELEASE);
    if (shared)
        unlock(mask);
}
