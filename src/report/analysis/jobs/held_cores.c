#include "report/analysis/jobs/held_cores.h"

#include "report/analysis/binding.h"
#include "report/model/ownership.h"
#include "report/model/spread.h"

#include <stdlib.h>

/* A profile that does not count its threads shows, by its CPU time, how many there were at least.
 */
static double threads_of(const Rank *rank) {
    static const double HELPERS = 0.2;
    if (rank->busy_threads)
        return rank_demand(rank);
    double busy = ratio((double)rank->user_ns + (double)rank->system_ns, (double)rank->wall_ns);
    return fmin(MOST_CPUS, fmax(1, ceil(busy - HELPERS)));
}

typedef struct {
    double threads;
    CpuSet cpus;
} NodeUse;

static double cpus_per_task(const Profile *profile) {
    const char *text = profile_setting(profile, "SLURM_CPUS_PER_TASK");
    return text ? fmin(MOST_CPUS, (double)strtoul(text, NULL, 10)) : 0;
}

/* The whole allocation would not do: several runs may share it. */
static double set_aside(const Profile *profile, const NodeShape *shape) {
    if (!profile_batch_fact(profile, BATCH_JOB_ID))
        return 0;
    double cores_per_cpu = shape->node_cpus ? ratio(shape->node_cores, shape->node_cpus) : 1;
    double bound = (double)shape->ranks * shape->least_cores;
    bool are_apart = shape->bound_ranks == shape->ranks && bound <= shape->given_cores;
    return fmax(are_apart ? bound : 0, ceil(shape->ranks * cpus_per_task(profile) * cores_per_cpu));
}

static uint32_t cores_on(const Profile *profile, const NodeShape *shape, const NodeUse *use) {
    uint32_t there = shape->given_cores ? shape->given_cores : cpu_set_count(&use->cpus);
    double cores =
        fmax(shape->used_cores ? shape->used_cores : use->threads, set_aside(profile, shape));
    return (uint32_t)fmin(cores, there ? there : UINT32_MAX);
}

HeldCores held_cores(const Profile *profile) {
    HeldCores held = {allocate(profile->nodes.count, sizeof *held.of_node),
                      allocate(profile->ranks.count, sizeof *held.of_rank)};
    NodeUse *uses = allocate(profile->nodes.count, sizeof *uses);
    Binding binding = binding_of(profile);
    VEC_EACH (rank, profile->ranks) {
        if (rank->state == RANK_MISSING)
            continue;
        uses[rank->node].threads += threads_of(rank);
        if (binding.nodes.items[rank->node].shape.given_cores)
            continue;
        CpuSet cpus = cpu_set_of_list(rank->cpus);
        cpu_set_join(&uses[rank->node].cpus, &cpus);
    }
    for (size_t id = 0; id < profile->nodes.count; id++)
        held.of_node[id] = cores_on(profile, &binding.nodes.items[id].shape, &uses[id]);
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            held.of_rank[rank - profile->ranks.items] =
                held.of_node[rank->node] * threads_of(rank) / uses[rank->node].threads;
    binding_free(&binding);
    free(uses);
    return held;
}

void held_cores_free(HeldCores *held) {
    free(held->of_node);
    free(held->of_rank);
}
