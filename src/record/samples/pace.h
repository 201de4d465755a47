/* How often samples come, and the sampler's arithmetic on time. Safe in a signal handler. */
#ifndef MPIPROF_PACE_H
#define MPIPROF_PACE_H

#include "base/clock.h"

/* A difference of ticks, which may be negative. */
typedef int64_t Lapse;

typedef struct {
    uint64_t period_ns;      /* between a thread's samples, on average */
    uint64_t kernel_tick_ns; /* the kernel looks at CPU-time timers only this often */
    uint64_t longest_gap_ns; /* of CPU time between signals that chance explains */
} Pace;

extern HIDDEN Pace pace;

void pace_choose(uint64_t samples_per_second);

/* The length of a tick is known better as the run goes on. */
void pace_calibrate(void);
Lapse lapse_of(uint64_t ns);
uint64_t lapse_ns(Lapse lapse);

/* From half of `mean` to one and a half, so that no loop stays in step. */
uint64_t jittered(uint64_t mean);

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
INLINE int64_t within(int64_t value, int64_t low, int64_t high) {
    return most(low, least(value, high));
}

INLINE int64_t scaled(int64_t value, int64_t numerator, int64_t denominator) {
    return (int64_t)((__int128)value * numerator / denominator);
}

/* A sample's weight. Beside its fair part, it makes up for a little of what the earlier ones lack,
 * so that together they follow the time that is owed. To make up for all at once would charge the
 * end of each piece of the program to the start of the next. */
INLINE Lapse with_catch_up(Lapse fair, Lapse owed) {
    enum { CATCH_UP_SAMPLES = 16 };
    return most(fair + (owed - fair) / CATCH_UP_SAMPLES, fair / 4);
}

#endif
