/* Sorts heaps into cohorts: passes that may be compared, since they go through the same stretch of
 * code and have the same span. Each cohort has late passes, and may have some that waited. */
#ifndef MPIPROF_COHORTS_H
#define MPIPROF_COHORTS_H

#include "report/analysis/sums/heaps.h"

typedef struct {
    double passes, time_ns;
    double wait_ns; /* roughly, from their bins */
} Passes;

typedef struct {
    Id stretch;
    uint32_t span;
    uint32_t late_bins; /* passes in the first so many bins of `waited` are late */
    Passes late, waiting;
} Cohort;

typedef struct {
    Id *stretch_of_path; /* the lowest of the paths at which ranks end the same stretch */
    VEC(Cohort) cohorts;
    Id *of_heap; /* NO_ID for a heap that is in no pass */
} Cohorts;

Cohorts cohorts_of(const Heaps *heaps);
void cohorts_free(Cohorts *cohorts);

static inline bool is_late(const Cohort *cohort, const Heap *heap) {
    return heap->key.waited < cohort->late_bins;
}

/* The waiting in the heap's passes, roughly. */
double heap_wait_ns(const Heap *heap);

#endif
