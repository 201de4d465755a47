#include "base/cpu_set.h"

#include "base/log.h"

#include <stdlib.h>
#include <string.h>

size_t cpu_set_next(const CpuSet *set, size_t cpu) {
    for (; cpu < MOST_CPUS; cpu += 64 - cpu % 64) {
        uint64_t rest = set->words[cpu / 64] >> cpu % 64;
        if (rest)
            return cpu + (size_t)__builtin_ctzll(rest);
    }
    return MOST_CPUS;
}

uint32_t cpu_set_count(const CpuSet *set) {
    uint32_t count = 0;
    for (size_t i = 0; i < CPU_WORDS; i++)
        count += set->words[i] ? (uint32_t)__builtin_popcountll(set->words[i]) : 0;
    return count;
}

void cpu_set_join(CpuSet *set, const CpuSet *more) {
    for (size_t i = 0; i < CPU_WORDS; i++)
        set->words[i] |= more->words[i];
}

bool cpu_set_holds(const CpuSet *set, const CpuSet *part) {
    for (size_t i = 0; i < CPU_WORDS; i++)
        if (part->words[i] & ~set->words[i])
            return false;
    return true;
}

CpuSet cpu_set_of_list(const char *list) {
    CpuSet set = {0};
    for (char *end; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
        unsigned long first = strtoul(list, &end, 10), last = first;
        if (*end == '-')
            last = strtoul(end + 1, &end, 10);
        for (unsigned long cpu = first; cpu <= last && cpu < MOST_CPUS; cpu++)
            cpu_set_add(&set, cpu);
    }
    return set;
}

void cpu_set_list(const CpuSet *set, char list[CPU_LIST_BYTES]) {
    char *end = list;
    *end = '\0';
    CPU_SET_EACH (cpu, set) {
        bool follows = cpu && cpu_set_has(set, cpu - 1);
        if (follows && cpu_set_has(set, cpu + 1))
            continue;
        if (end > list)
            *end++ = follows ? '-' : ',';
        end = stpcpy(end, decimal((int64_t)cpu).text);
    }
}
