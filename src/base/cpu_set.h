/* Sets of a node's CPUs, which are its hardware threads. Safe in a signal handler. */
#ifndef MPIPROF_CPU_SET_H
#define MPIPROF_CPU_SET_H

#include "base/base.h"

enum { CPU_WORDS = 16, MOST_CPUS = 64 * CPU_WORDS, CPU_LIST_BYTES = MOST_CPUS * sizeof "1023" };

/* Laid out as the kernel's affinity mask. */
typedef struct {
    uint64_t words[CPU_WORDS];
} CpuSet;

static inline bool cpu_set_has(const CpuSet *set, size_t cpu) {
    return cpu < MOST_CPUS && set->words[cpu / 64] >> cpu % 64 & 1;
}

static inline void cpu_set_add(CpuSet *set, size_t cpu) {
    set->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

/* The lowest member from `cpu` on, or MOST_CPUS. */
size_t cpu_set_next(const CpuSet *set, size_t cpu);
#define CPU_SET_EACH(cpu, set)                                                                     \
    for (size_t cpu = cpu_set_next(set, 0); cpu < MOST_CPUS; cpu = cpu_set_next(set, cpu + 1))

uint32_t cpu_set_count(const CpuSet *set);
void cpu_set_join(CpuSet *set, const CpuSet *more);
bool cpu_set_holds(const CpuSet *set, const CpuSet *part);

/* A list is the kernel's form, as in "0-3,8". */
CpuSet cpu_set_of_list(const char *list);
void cpu_set_list(const CpuSet *set, char list[CPU_LIST_BYTES]);

#endif
