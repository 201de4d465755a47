#include "record/samples/pace.h"

#include <time.h>

enum { FRACTION_BITS = 32 };

Pace pace;
static uint64_t ticks_per_ns; /* in fixed point */

void pace_choose(uint64_t samples_per_second) {
    struct timespec tick = {0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    pace.period_ns = NS_PER_SECOND / samples_per_second;
    pace.kernel_tick_ns = (uint64_t)tick.tv_nsec;
    pace.longest_gap_ns = 8 * (pace.period_ns + pace.kernel_tick_ns);
    pace_calibrate();
}

void pace_calibrate(void) {
    __atomic_store_n(&ticks_per_ns, ticks_in(UINT64_C(1) << FRACTION_BITS), __ATOMIC_RELAXED);
}

Lapse lapse_of(uint64_t ns) {
    uint64_t rate = __atomic_load_n(&ticks_per_ns, __ATOMIC_RELAXED);
    return (Lapse)((unsigned __int128)ns * rate >> FRACTION_BITS);
}

uint64_t lapse_ns(Lapse lapse) {
    uint64_t rate = __atomic_load_n(&ticks_per_ns, __ATOMIC_RELAXED);
    return (uint64_t)(((unsigned __int128)most(lapse, 0) << FRACTION_BITS) / rate);
}

uint64_t jittered(uint64_t mean) {
    uint64_t mixed = scatter(clock_now());
    mixed = scatter(mixed ^ mixed >> 32);
    return mean / 2 + (uint64_t)((unsigned __int128)mixed * mean >> 64);
}
