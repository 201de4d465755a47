#include "report/analysis/jobs/held_cores.h"

#include "report/model/spread.h"

#include <stdlib.h>

HeldCores held_cores(const Profile *profile) {
    HeldCores held = {allocate(profile->nodes.count, sizeof *held.of_node),
                      allocate(profile->ranks.count, sizeof *held.of_rank)};
    VEC_EACH (rank, profile->ranks) {
        if (rank->state == RANK_MISSING)
            continue;
        double busy = ratio((double)rank->user_ns + (double)rank->system_ns, (double)rank->wall_ns);
        double cores = fmin(1024, fmax(1, ceil(busy - 0.2)));
        held.of_rank[rank - profile->ranks.items] = cores;
        held.of_node[rank->node] += (uint32_t)cores;
    }
    return held;
}

void held_cores_free(HeldCores *held) {
    free(held->of_node);
    free(held->of_rank);
}
