#include "record/run/signals.h"

#include "record/front.h"
#include "record/run/ending.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    int number;
    const char *name;
    bool grave; /* likely to end the run even if the program handles it */
    struct sigaction wanted;
} Watched;

#define WATCH(signal, is_grave)                                                                    \
    { .number = (signal), .name = #signal, .grave = (is_grave) }

static Watched watched[] = {
    WATCH(SIGTERM, true),  WATCH(SIGINT, true),   WATCH(SIGXCPU, true),  WATCH(SIGSEGV, true),
    WATCH(SIGFPE, true),   WATCH(SIGBUS, true),   WATCH(SIGILL, true),   WATCH(SIGABRT, true),
    WATCH(SIGHUP, true),   WATCH(SIGQUIT, true),  WATCH(SIGTRAP, false), WATCH(SIGUSR1, false),
    WATCH(SIGUSR2, false), WATCH(SIGALRM, false), WATCH(SIGXFSZ, false),
};

static Watched *find(int signal) {
    for (size_t i = 0; i < LENGTH(watched); i++)
        if (watched[i].number == signal)
            return &watched[i];
    return NULL;
}

const char *signal_name(int signal) { return find(signal) ? find(signal)->name : "a signal"; }

static void on_signal(int number, siginfo_t *info, void *context);

static void install(const Watched *signal) {
    struct sigaction action = signal->wanted;
    bool fatal = action.sa_handler == SIG_DFL;
    if (fatal) {
        sigfillset(&action.sa_mask);
        action.sa_flags = 0;
    }
    if (fatal || (signal->grave && action.sa_handler != SIG_IGN)) {
        action.sa_sigaction = on_signal;
        action.sa_flags = (action.sa_flags | SA_SIGINFO) & ~(int)SA_RESETHAND;
        /* After a stack overflow, a handler can run only on another stack. */
        if (signal->number == SIGSEGV)
            action.sa_flags |= SA_ONSTACK;
    }
    front->sigaction(signal->number, &action, NULL);
}

/* The signal comes again when the handler returns, with the same details for a core dump. */
static void die_of(int number, siginfo_t *info) {
    front->sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info) != 0)
        raise(number);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    Watched *signal = find(number);
    struct sigaction action = signal->wanted;
    if (action.sa_handler == SIG_IGN)
        return;
    if (action.sa_handler == SIG_DFL) {
        ending_now(RANK_SIGNALLED, number);
        die_of(number, info);
        return;
    }
    ending_may_come(RANK_SIGNALLED, number);
    if (action.sa_flags & SA_RESETHAND) {
        signal->wanted.sa_handler = SIG_DFL;
        install(signal);
    }
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
    ending_averted();
}

/* What the program would see without us. It may have used a call that we do not stand in for. */
static struct sigaction current_action(const Watched *signal) {
    struct sigaction action;
    front->sigaction(signal->number, NULL, &action);
    return action.sa_sigaction == on_signal ? signal->wanted : action;
}

bool signals_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    Watched *signal = find(number);
    if (!signal || !ending_is_armed())
        return false;
    struct sigaction before = current_action(signal);
    if (action) {
        sigset_t all, previous;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &previous);
        if (action->sa_sigaction != on_signal)
            signal->wanted = *action;
        install(signal);
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    }
    if (old)
        *old = before;
    return true;
}

static void provide_spare_stack(void) {
    enum { BYTES = 2 << 20 };
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp = mmap(NULL, BYTES, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0),
                      .ss_size = BYTES};
    if (stack.ss_sp != MAP_FAILED)
        sigaltstack(&stack, NULL);
}

void signals_watch(void) {
    provide_spare_stack();
    for (Watched *signal = watched; signal < watched + LENGTH(watched); signal++) {
        signal->wanted = current_action(signal);
        install(signal);
    }
}

void signals_restore(void) {
    for (const Watched *signal = watched; signal < watched + LENGTH(watched); signal++) {
        struct sigaction action = current_action(signal);
        front->sigaction(signal->number, &action, NULL);
    }
}
