/* The ways in which a program leaves a signal handler for good: by a jump, or by unblocking its
 * signal and throwing. Neither need restore the mask, so each ends the hold on samples. */
#undef _FORTIFY_SOURCE /* which would rename the jumps */

#include "base/base.h"
#include "preload/lookup.h"
#include "preload/signal_stacks.h"

#include <pthread.h>
#include <setjmp.h>

#define STAND_IN_FOR_JUMP(function)                                                                \
    HIDES(function);                                                                               \
    EXPORT void function(sigjmp_buf place, int value) {                                            \
        end_hold_before_jump();                                                                    \
        NEXT(function)(place, value);                                                              \
        __builtin_unreachable();                                                                   \
    }

void __longjmp_chk(sigjmp_buf place, int value);

STAND_IN_FOR_JUMP(longjmp)
STAND_IN_FOR_JUMP(_longjmp)
STAND_IN_FOR_JUMP(siglongjmp)
STAND_IN_FOR_JUMP(__longjmp_chk)

typedef int SetMask(int how, const sigset_t *set, sigset_t *old);

static int unblock(SetMask *hidden, const sigset_t *set, sigset_t *old) {
    sigset_t room, *before = old ? old : &room;
    int result = hidden(SIG_UNBLOCK, set, before);
    if (result == 0)
        end_hold_in(before);
    return result;
}

#define STAND_IN_FOR_MASK(function)                                                                \
    HIDES(function);                                                                               \
    EXPORT int function(int how, const sigset_t *set, sigset_t *old) {                             \
        return how == SIG_UNBLOCK && set ? unblock(NEXT(function), set, old)                       \
                                         : NEXT(function)(how, set, old);                          \
    }

STAND_IN_FOR_MASK(sigprocmask)
STAND_IN_FOR_MASK(pthread_sigmask)
