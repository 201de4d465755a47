#include "preload/signal_stacks.h"

#include "base/base.h"
#include "base/signal_mask.h"
#include "preload/backend.h"

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static const stack_t no_stack = {.ss_flags = SS_DISABLE};

static _Thread_local struct {
    stack_t spare;
    stack_t displaced; /* what the program set, while the spare stands in for it */
    stack_t in_use;
} own __attribute__((tls_model("initial-exec")));

static bool exchange(const stack_t *stack, stack_t *old) {
    return syscall(SYS_sigaltstack, stack, old) == 0;
}

static bool is_spare(stack_t stack) { return stack.ss_sp && stack.ss_sp == own.spare.ss_sp; }

/* Programs size these by constants from the days of smaller registers, and get away with it for as
 * long as no signal comes. A sample that was held back comes as a handler jumps out, so there must
 * be room for it on top of that handler. */
static bool has_room_for_sample(stack_t stack) {
    enum { AUXILIARY_FRAME_BYTES = 51, FRAME_BYTES_IF_UNTOLD = 4 << 10, HANDLER_BYTES = 4 << 10 };
    size_t frame = getauxval(AUXILIARY_FRAME_BYTES);
    return stack.ss_size >= 2 * ((frame ? frame : FRAME_BYTES_IF_UNTOLD) + HANDLER_BYTES);
}

static void stand_in_if_needed(void) {
    KEEP_ERRNO;
    if (exchange(NULL, &own.in_use) && !has_room_for_sample(own.in_use) &&
        exchange(&own.spare, NULL)) {
        own.displaced = own.in_use;
        own.in_use = own.spare;
    }
}

void signal_stack_provide(stack_t spare) {
    own.spare = spare;
    own.displaced = no_stack;
    stand_in_if_needed();
}

bool signal_stack_remove(void) {
    stack_t current;
    if (!exchange(NULL, &current) || (is_spare(current) && !exchange(&own.displaced, NULL)))
        return false;
    own.spare = own.in_use = no_stack;
    return true;
}

bool has_own_signal_stack(void) {
    stack_t current;
    return exchange(NULL, &current) && (is_spare(current) ? own.displaced : current).ss_size;
}

/* glibc's function is the bare system call. */
EXPORT int sigaltstack(const stack_t *stack, stack_t *old) {
    if (!own.spare.ss_sp)
        return exchange(stack, old) ? 0 : -1;
    uint64_t mask = signals_block();
    bool done = exchange(stack, old);
    if (done && old && is_spare(*old)) {
        int in_use = own.displaced.ss_size ? old->ss_flags & SS_ONSTACK : 0;
        *old = own.displaced;
        old->ss_flags |= in_use;
    }
    if (done && stack)
        stand_in_if_needed();
    signals_unblock(mask);
    return done ? 0 : -1;
}

/* sigaddset() and sigdelset() refuse this signal. */
#define SAMPLE_BIT (1UL << (SAMPLE_SIGNAL - 1))

static bool any_action_holds;

/* Such a handler is ready for signals on top of it, and may leave in ways that we do not see. */
static bool blocks_nothing(const struct sigaction *action) {
    return action->sa_flags & SA_NODEFER && !action->sa_mask.__val[0];
}

const struct sigaction *action_holding_samples(const struct sigaction *action,
                                               struct sigaction *copy) {
    if (!action || !(action->sa_flags & SA_ONSTACK) || blocks_nothing(action))
        return action;
    __atomic_store_n(&any_action_holds, true, __ATOMIC_RELAXED);
    *copy = *action;
    copy->sa_mask.__val[0] |= SAMPLE_BIT;
    return copy;
}

void action_hide_hold(struct sigaction *action) {
    if (action->sa_flags & SA_ONSTACK)
        action->sa_mask.__val[0] &= ~SAMPLE_BIT;
}

static void end_hold(void) {
    if (__atomic_load_n(&any_action_holds, __ATOMIC_RELAXED))
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &(uint64_t){SAMPLE_BIT}, NULL, sizeof(uint64_t));
}

void end_hold_in(const sigset_t *mask) {
    if (mask->__val[0] & SAMPLE_BIT)
        end_hold();
}

/* Coroutines jump often, but not from the alternate stack. */
void end_hold_before_jump(void) {
    uintptr_t depth = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)own.in_use.ss_sp;
    if (!own.in_use.ss_size || depth < own.in_use.ss_size)
        end_hold();
}
