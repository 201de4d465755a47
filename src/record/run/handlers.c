#include "record/run/handlers.h"

#include "base/side_stack.h"
#include "record/front.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SEAL_WORDS = 16 };

typedef struct {
    int signal, outermost;
    bool blocks_signal;
    const volatile uintptr_t
        *seal;              /* in the frame that called the handler; NULL if there is none */
    uintptr_t stack_bottom; /* 0 unless it runs on an alternate stack */
} Handling;

static _Thread_local Handling handling __attribute__((tls_model("initial-exec")));

static uintptr_t stack_pointer(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#else
    return context->uc_mcontext.sp;
#endif
}

/* The kernel reads the action before it rejects signal 0, and grows a stack as for the program. */
static bool is_readable(uintptr_t address) {
    KEEP_ERRNO;
    return syscall(SYS_rt_sigaction, 0, address, NULL, sizeof(uint64_t)) != 0 && errno != EFAULT;
}

bool handler_has_room(int signal, Action action, const ucontext_t *context) {
    enum { LEAST_SIGNAL_FRAME = 1024 };
    bool has_own_stack = action.flags & SA_ONSTACK && front->has_own_signal_stack();
    return signal != SIGSEGV || has_own_stack ||
           is_readable(stack_pointer(context) - LEAST_SIGNAL_FRAME);
}

static uintptr_t seal_word(const volatile uintptr_t *word) { return scatter((uintptr_t)word); }

static bool is_intact(const volatile uintptr_t *seal) {
    if (!is_readable((uintptr_t)seal))
        return false;
    for (const volatile uintptr_t *word = seal; word < seal + SEAL_WORDS; word++)
        if (*word != seal_word(word))
            return false;
    return true;
}

static bool is_blocked(int signal, const ucontext_t *interrupted) {
    sigset_t mask;
    if (!interrupted)
        pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(interrupted ? &interrupted->uc_sigmask : &mask, signal);
}

/* A thread that has left the handler has unblocked its signal, or is further up the stack, or has
 * written over the frame on its way down again. */
int signal_being_handled(const ucontext_t *interrupted) {
    uintptr_t here =
        interrupted ? stack_pointer(interrupted) : (uintptr_t)__builtin_frame_address(0);
    if (!handling.seal)
        return 0;
    if (here < (uintptr_t)handling.seal && here > handling.stack_bottom &&
        (!handling.blocks_signal || is_blocked(handling.signal, interrupted)) &&
        is_intact(handling.seal))
        return handling.outermost;
    handling.seal = NULL;
    return 0;
}

void handler_run(int signal, Action action, siginfo_t *info, ucontext_t *context) {
    volatile uintptr_t seal[SEAL_WORDS];
    for (size_t i = 0; i < SEAL_WORDS; i++)
        seal[i] = seal_word(&seal[i]);
    uintptr_t alternate = (uintptr_t)context->uc_stack.ss_sp;
    bool on_alternate = (uintptr_t)seal - alternate < context->uc_stack.ss_size;
    int outermost = signal_being_handled(context);
    Handling outer = handling;
    handling = (Handling){signal, outermost ? outermost : signal, !(action.flags & SA_NODEFER),
                          seal, on_alternate ? alternate : 0};
    /* The kernel too passes all three to a handler of either kind. */
    action.handler(signal, info, context);
    handling = outer;
}

bool handler_resets(int signal, struct sigaction *old) {
    return signal_being_handled(NULL) && handling.signal == signal && signal_reset(signal, old);
}

/* Only the few small frames of raise() lie between the signal and the address in abort(). */
bool raised_by_abort(int signal, const siginfo_t *info, const ucontext_t *context) {
    enum { FRAMES_BYTES = 384, ABORT_BYTES = 400 };
    const uintptr_t *stack = (const uintptr_t *)stack_pointer(context);
    if (signal != SIGABRT || info->si_code != SI_TKILL ||
        !is_readable((uintptr_t)stack + FRAMES_BYTES))
        return false;
    for (size_t i = 0; i < FRAMES_BYTES / sizeof *stack; i++)
        if (stack[i] - (uintptr_t)abort - 1 < ABORT_BYTES)
            return true;
    return false;
}

void run_undisturbed(void (*function)(void *argument), void *argument) {
    if (!on_side_stack_alone(64 << 10, function, argument))
        function(argument);
}
