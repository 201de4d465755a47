#include "report/analysis/jobs/paces.h"

#include "report/analysis/jobs/median.h"

#include <stdlib.h>

/* With less compute than this on the busiest rank, in time or as a share of the run, chance
 * decides.
 */
static const double LEAST_COMPUTE_NS = 50e6, LEAST_SHARE = 0.2;

typedef struct {
    VEC(double) computes; /* of the main group's ranks, without rank 0 */
    size_t ranks;
    double typical_ns;
} NodeWork;

/* Rank 0 often has work of its own, so by itself it gives a measure but is never judged. A node
 * with far fewer ranks than the others has an easier time, and is left out. */
static void find_typical_times(const Summary *summary, NodeWork *nodes) {
    const Profile *profile = summary->profile;
    size_t most_ranks = 0;
    VEC_EACH (rank, summary->roles.items[0].ranks) {
        NodeWork *node = &nodes[profile->ranks.items[*rank].node];
        node->typical_ns = (double)summary->ranks.items[*rank].compute_ns;
        if (*rank)
            *VEC_ADD(node->computes) = node->typical_ns;
        most_ranks = ++node->ranks > most_ranks ? node->ranks : most_ranks;
    }
    for (NodeWork *node = nodes; node < nodes + profile->nodes.count; node++)
        if (4 * node->ranks < 3 * most_ranks)
            node->typical_ns = 0;
        else if (node->computes.count)
            node->typical_ns = median_of(node->computes.items, node->computes.count);
}

static double middle_time(const NodeWork *nodes, size_t count) {
    VEC(double) times = {0};
    for (const NodeWork *node = nodes; node < nodes + count; node++)
        if (node->typical_ns)
            *VEC_ADD(times) = node->typical_ns;
    double middle_ns = times.count > 1 ? median_of(times.items, times.count) : 0;
    free(times.items);
    return middle_ns;
}

uint32_t *node_paces(const Summary *summary) {
    size_t count = summary->profile->nodes.count;
    uint32_t *paces = allocate(count, sizeof *paces);
    if (count < 2 || !summary->roles.count || summary->ages_differ ||
        (double)summary->roles.items[0].compute.most <
            fmax(LEAST_COMPUTE_NS, LEAST_SHARE * (double)summary->run.most))
        return paces;
    NodeWork *nodes = allocate(count, sizeof *nodes);
    find_typical_times(summary, nodes);
    double middle_ns = middle_time(nodes, count);
    for (size_t id = 0; id < count; id++) {
        if (nodes[id].computes.count)
            paces[id] = (uint32_t)fmin(1e9, EVEN_PACE * ratio(nodes[id].typical_ns, middle_ns));
        free(nodes[id].computes.items);
    }
    free(nodes);
    return paces;
}
