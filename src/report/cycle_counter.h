/* The recorder's choice of clock, which `mpiprof doctor` reports. */
#ifndef MPIPROF_CYCLE_COUNTER_H
#define MPIPROF_CYCLE_COUNTER_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The kernel keeps time by the processor's counter only if it is steady and equal on all cores. */
static inline bool cycle_counter_is_trusted(void) {
    char source[32] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!file)
        return false;
    bool known = fgets(source, sizeof source, file);
    fclose(file);
    return known && (!strcmp(source, "tsc\n") || !strcmp(source, "arch_sys_counter\n"));
}

#endif
