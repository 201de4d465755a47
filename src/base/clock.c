#include "base/clock.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

bool clock_counts_cycles;
static ClockReading first;
static uint64_t shift_ns;

static uint64_t read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t monotonic_ns(void) { return read_ns(CLOCK_MONOTONIC); }

/* The kernel keeps time by the processor's counter only if it is steady and equal on all cores. */
bool cycle_counter_is_trusted(void) {
    char source[32] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!file)
        return false;
    bool known = fgets(source, sizeof source, file);
    fclose(file);
    return known && (!strcmp(source, "tsc\n") || !strcmp(source, "arch_sys_counter\n"));
}

void clock_choose(void) {
    clock_counts_cycles = cycle_counter_is_trusted();
    first = clock_reading();
}

void clock_shift_time_of_day(int64_t ns) {
    __atomic_store_n(&shift_ns, (uint64_t)ns, __ATOMIC_RELAXED);
}

ClockReading clock_reading(void) {
    /* The tightest of a few tries, since losing the core between two clocks would skew the rate. */
    ClockReading best = {0};
    Ticks tightest = UINT64_MAX;
    uint64_t shift = __atomic_load_n(&shift_ns, __ATOMIC_RELAXED);
    for (int attempt = 0; attempt < 3; attempt++) {
        ClockReading reading = {clock_now(), monotonic_ns(), read_ns(CLOCK_REALTIME) + shift};
        Ticks spread = clock_now() - reading.ticks;
        if (spread < tightest) {
            tightest = spread;
            best = reading;
        }
    }
    return best;
}

Ticks ticks_in(uint64_t ns) {
    ClockReading now = clock_reading();
    return (Ticks)((unsigned __int128)ns * (now.ticks - first.ticks) /
                   (now.monotonic_ns - first.monotonic_ns + 1));
}

void sleep_ns(uint64_t ns) {
    nanosleep(&(struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)}, NULL);
}

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] + (month == 1 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

struct tm utc_parts(uint64_t unix_ns) {
    enum { DAY = 86400 };
    int second = (int)(unix_ns / NS_PER_SECOND % DAY), day = (int)(unix_ns / NS_PER_SECOND / DAY);
    int months = 0;
    for (int length; day >= (length = days_in_month(1970 + months / 12, months % 12)); months++)
        day -= length;
    return (struct tm){.tm_year = 70 + months / 12,
                       .tm_mon = months % 12,
                       .tm_mday = day + 1,
                       .tm_hour = second / 3600,
                       .tm_min = second / 60 % 60,
                       .tm_sec = second % 60};
}
