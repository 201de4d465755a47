/* The finding that ranks have to queue for a core. */
#include "record/image.h"
#include "report/analysis/blame/queueing.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/wording.h"

#include <math.h>
#include <stdlib.h>

static void add_cores(Index *cores, const char *list) {
    enum { MOST_CORES = 64 * IMAGE_CPU_WORDS };
    for (char *end; *list; list = end + (*end != '\0')) {
        unsigned long first = strtoul(list, &end, 10), last = first;
        if (*end == '-')
            last = strtoul(end + 1, &end, 10);
        for (unsigned long core = first; core <= last && core < MOST_CORES; core++)
            index_add(cores, &core, sizeof core);
    }
}

static const char *placement_phrase(const Summary *summary, int32_t worst) {
    const Profile *profile = summary->profile;
    Id node = profile->ranks.items[worst].node;
    Index cores = {0}, masks = {0};
    size_t ranks = 0;
    VEC_EACH (rank, profile->ranks) {
        if (rank->state == RANK_MISSING || rank->node != node)
            continue;
        ranks++;
        size_t known = index_count(&masks);
        if (index_add(&masks, &rank->cpus, sizeof rank->cpus) == known)
            add_cores(&cores, rank->cpus);
    }
    size_t count = index_count(&cores);
    index_free(&cores);
    index_free(&masks);
    const char *host = node == NO_ID ? "its node" : profile->nodes.items[node];
    if (count && count < ranks)
        return phrase(summary, "%zu ranks have only %zu core%s on %.60s", ranks, count,
                      count == 1 ? "" : "s", host);
    return phrase(summary, "other threads or processes compete for the cores on %.60s", host);
}

void find_shared_cores(Summary *summary, double blamed_ns) {
    Spread queued = {0}, lost = {0};
    VEC_EACH (rank, summary->roles.items[0].ranks) {
        uint64_t ns = whole_number(queued_ns(summary, *rank));
        spread_add(&queued, *rank, ns);
        /* Queueing while it waits anyway costs a rank nothing. */
        spread_add(&lost, *rank, less_by(ns, summary->ranks.items[*rank].wait_ns));
    }
    double stake_ns = fmin(spread_mean(&lost) + blamed_ns, (double)queued.most);
    if (!is_worth_telling(summary, stake_ns, 0.1))
        return;
    add_finding(summary, FINDING_SHARED_CORES, stake_ns, NO_ID,
                phrase(summary,
                       "the average rank queues for a core for %s of the run, and rank %d for "
                       "%s; %s",
                       share_of_run(summary, spread_mean(&queued)).text, queued.most_rank,
                       share_of_run(summary, (double)queued.most).text,
                       placement_phrase(summary, queued.most_rank)));
}
