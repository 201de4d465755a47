/* The clock. The recorder counts whole ticks only, so it leaves floating-point state alone. */
#ifndef MPIPROF_CLOCK_H
#define MPIPROF_CLOCK_H

#include "base/base.h"

#include <sys/time.h>
#include <time.h>

typedef uint64_t Ticks;

/* One instant on three clocks. Two readings from one node give the length of a tick. */
typedef struct {
    Ticks ticks;
    uint64_t monotonic_ns, unix_ns;
} ClockReading;

extern HIDDEN bool clock_counts_cycles;

bool cycle_counter_is_trusted(void);
void clock_choose(void);
COLD uint64_t monotonic_ns(void);
ClockReading clock_reading(void);
void clock_shift_time_of_day(int64_t ns); /* in all later readings */
void sleep_ns(uint64_t ns);

INLINE Ticks clock_now(void) {
    if (UNLIKELY(!clock_counts_cycles))
        return monotonic_ns();
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    Ticks ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
}

static inline uint64_t timeval_ns(struct timeval time) {
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

/* The date and the time of day. After gmtime_r() or localtime_r(), glibc would keep its time zone
 * even if the program went on to set TZ. */
struct tm utc_parts(uint64_t unix_ns);

/* Converts by the rate seen since clock_choose(). */
Ticks ticks_in(uint64_t ns);

#endif
