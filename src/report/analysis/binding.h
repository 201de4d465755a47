/* How the ranks and their threads lie on the cores of each node. A CPU is a hardware thread. */
#ifndef MPIPROF_BINDING_H
#define MPIPROF_BINDING_H

#include "base/cpu_set.h"
#include "base/text.h"
#include "report/model/profile.h"

/* Why a node's threads cannot all run at full speed. */
typedef enum {
    CROWDING_NONE,
    CROWDING_THREADS,  /* a rank has more threads than it is bound to CPUs */
    CROWDING_OVERLAP,  /* ranks are bound to the same CPUs, which are too few for them */
    CROWDING_SIBLINGS, /* threads share a core, though the job has a whole one for each */
    CROWDING_NODE,     /* the job has fewer CPUs there than threads, however they are bound */
    CROWDING_QUOTA,    /* its control group lets it use fewer */
    CROWDING_COUNT
} CrowdingKind;

/* What alike nodes have in common. A figure is 0 where it was not recorded. */
typedef struct {
    uint32_t ranks, threads;
    uint32_t least_threads, most_threads; /* of a rank */
    uint32_t least_cores, most_cores;     /* on which a rank may run */
    uint32_t bound_ranks;                 /* that may not run on all that the job was given */
    uint32_t node_cores, node_cpus;
    uint32_t given_cores, given_cpus; /* to the job */
    uint32_t used_cores;              /* at most: by the threads and their masks */
    uint32_t quota_percent;           /* of one CPU */
    CrowdingKind crowding;
} NodeShape;

/* Ranks can be seen to overlap without a count of their threads, but not to have room. */
static inline bool is_crowding_known(const NodeShape *shape) {
    return shape->most_cores && (shape->crowding || shape->most_threads);
}

/* The set of a node's CPUs with the most threads for each, and the ranks that are confined to it.
 */
typedef struct {
    int32_t first_rank;
    uint32_t ranks, threads, cpus, cores;
} Crowded;

typedef struct {
    NodeShape shape;
    const Machine *machine; /* or NULL */
    Crowded worst;          /* unless the shape has CROWDING_NONE */
    uint64_t peak_bytes;    /* summed over its ranks */
} NodeBinding;

typedef struct {
    NodeShape shape;
    Id first_node;
    uint32_t nodes;
} NodeKind;

typedef struct {
    VEC(NodeBinding) nodes; /* by Id */
    VEC(NodeKind) kinds;    /* the commonest first */
    /* By rank: the threads for each CPU where it runs, or with CROWDING_SIBLINGS for each core. It
     * is 0 for a rank that has enough. */
    VEC(float) loads;
} Binding;

/* It needs no scan. */
Binding binding_of(const Profile *profile);
void binding_free(Binding *binding);

/* The cores that hold these CPUs of a node. `machine` may be NULL. */
uint32_t cores_among(const Machine *machine, const CpuSet *cpus);

/* The threads of a rank that need a CPU to themselves: not a helper that does little. */
uint32_t rank_demand(const Rank *rank);

/* Whether the kind has all that describe_node_kind() tells. */
static inline bool node_kind_is_known(const NodeKind *kind) {
    return kind->shape.node_cores && kind->shape.least_threads && kind->shape.least_cores;
}

/* "64 nodes of 8 cores each have 2 ranks of 2 threads, each rank bound to 2 cores; 4 cores unused"
 */
const char *describe_node_kind(Profile *profile, const NodeKind *kind);

Brief counted_range(uint32_t least, uint32_t most, const char *noun); /* "1 to 4 cores" */
static inline Brief counted(uint32_t count, const char *noun) {
    return counted_range(count, count, noun);
}

#endif
