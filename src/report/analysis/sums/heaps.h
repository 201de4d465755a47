/* All ranks' samples, heaped by their code and their sort of pass: the evidence from which
 * blame/causes.h charges waiting to code. It does not grow with the number of ranks. */
#ifndef MPIPROF_HEAPS_H
#define MPIPROF_HEAPS_H

#include "report/analysis/sums/own_times.h"
#include "report/model/parcel.h"

typedef struct {
    Id code, before;
    uint8_t span, waited;      /* see base/passes.h */
    uint8_t is_busiest;        /* its ranks are those with the most work over the whole run */
    uint8_t works_before_poll; /* see model/poll_work.h */
} HeapKey;

typedef struct {
    HeapKey key;
    Id path; /* one of those that it has */
    double time_ns, samples, passes;
    double weighed_ns; /* see model/samples.h */
    Charge caused;     /* from find_causes() */
} Heap;

/* The calls on one path. */
typedef struct {
    double calls, wait_ns;
    double spent_ns;                            /* in them and on the way to them */
    double compute_ns, compute_squares;         /* on the way to them, but for failed polls */
    double busiest_polled_ns, others_polled_ns; /* work on the way to failed polls, by rank */
} PathCalls;

typedef struct {
    CodeTree code;
    VEC(Heap) heaps;
    Index keys;
    PathCalls *calls; /* by path */
    OwnTimes own_times;
    double samples;
    uint64_t busiest_work_ns; /* the least work of the busiest ranks */
} Heaps;

Heaps heaps_new(const Profile *profile);
void heaps_add_rank(Heaps *heaps, const RankDetail *detail);
void heaps_join(Heaps *heaps, Parcel *parcel);
void heaps_free(Heaps *heaps);

/* With fewer, nothing is said of any code. */
static inline bool has_enough_samples(const Heaps *heaps) { return heaps->samples >= 20; }

static inline bool is_busiest(const Heaps *heaps, const Rank *rank) {
    return rank->work_ns >= heaps->busiest_work_ns;
}

/* The heap that a sample went into, or NULL. */
const Heap *heap_of(Heaps *heaps, const Rank *rank, const Sample *sample);

#endif
