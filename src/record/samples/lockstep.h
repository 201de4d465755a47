/* Notices a loop that keeps step with the kernel's tick, and so is always sampled at the same few
 * points. Where delay.h cannot mend that, the profile gets a note. */
#ifndef MPIPROF_LOCKSTEP_H
#define MPIPROF_LOCKSTEP_H

#include "record/samples/pace.h"

typedef struct {
    Lapse
        phase; /* of the latest signal: the time since the thread's last MPI call, modulo a tick */
    int evidence;
} Lockstep;

/* The least time since a call that tells anything. */
enum { LOCKSTEP_SHORTEST_NS = 20000 };

/* Whether a signal came as long after a call as the one before did, but for whole ticks. By chance
 * one in 16 does, at most. */
INLINE bool lockstep_repeats(Lockstep *step, Lapse since_call, Lapse tick) {
    enum { PARTS = 32 };
    Lapse before = step->phase, gap = (step->phase = since_call % tick) - before;
    gap = most(gap, -gap);
    return least(gap, tick - gap) < least(since_call, tick) / PARTS;
}

/* Whether over a fifth of the signals have been suspect, for too long to be chance. */
INLINE bool lockstep_is_sure(Lockstep *step, bool is_suspect) {
    enum { FOR_SUSPECT = 4, ENOUGH = 60 };
    step->evidence = (int)within(step->evidence + (is_suspect ? FOR_SUSPECT : -1), 0, ENOUGH);
    return step->evidence == ENOUGH;
}

#endif
