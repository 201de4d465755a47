#include "report/analysis/cores.h"
#include "record/image.h"

#include "report/analysis/findings.h"
#include "report/model/waiting.h"

#include <math.h>
#include <stdlib.h>

static const double TIME_SLICE_NS = 4e6;

static double queued_ns(const Summary *summary, int32_t rank) {
    return (double)summary->profile->ranks.items[rank].runqueue_ns;
}

double queued_share(const Summary *summary, const Role *role) {
    double queued = 0;
    VEC_EACH (rank, role->ranks)
        queued += queued_ns(summary, *rank);
    return fmin(0.95, ratio(queued, role->run.sum));
}

/* Sums over some ranks. */
typedef struct {
    double run_ns, queued_ns, compute_ns;
    double held_up_ns; /* the least part of compute_ns that can have been spent in the queue */
} Crowd;

static void add_to_crowd(const Summary *summary, Crowd *crowd, int32_t rank) {
    const RankTotals *totals = &summary->ranks.items[rank];
    double in_mpi = (double)less_by(totals->run_ns, totals->compute_ns);
    crowd->run_ns += (double)totals->run_ns;
    crowd->queued_ns += queued_ns(summary, rank);
    crowd->compute_ns += (double)totals->compute_ns;
    crowd->held_up_ns += fmax(0, queued_ns(summary, rank) - in_mpi);
}

/* When a rank queued is not known. Where waiting ranks yield their core, it was in MPI first;
 * where they do not, it was all through the run. The program is cleared only on both counts. */
static bool are_late_from_queueing(const Summary *summary, const Role *role, const Blame *blame) {
    Crowd late = {0}, others = {0};
    size_t next = 0;
    VEC_EACH (rank, role->ranks) {
        bool is_late = next < blame->late.count && blame->late.items[next] == *rank;
        add_to_crowd(summary, is_late ? &late : &others, *rank);
        next += is_late;
    }
    double lead_ns = blame->late_ns - blame->others_ns;
    double own_lead_ns = blame->late_ns * (1 - ratio(late.held_up_ns, late.compute_ns)) -
                         blame->others_ns * (1 - ratio(others.held_up_ns, others.compute_ns));
    double lost = ratio(late.queued_ns, late.run_ns);
    double at_their_pace_ns =
        blame->late_ns * ratio(1 - lost, 1 - ratio(others.queued_ns, others.run_ns));
    bool within_noise = lead_ns < blame->others_ns * lost / 2;
    return own_lead_ns < lead_ns / 3 &&
           (within_noise || at_their_pace_ns - blame->others_ns < lead_ns / 3);
}

bool queueing_explains(const Summary *summary, const Role *role, const Blame *blame) {
    if (blame->kind == BLAME_RANKS)
        return are_late_from_queueing(summary, role, blame);
    double lost = queued_share(summary, role), awake_compute = 0;
    VEC_EACH (rank, role->ranks) {
        awake_compute += (double)less_by(summary->ranks.items[*rank].compute_ns,
                                         rank_asleep_ns(&summary->profile->ranks.items[*rank]));
    }
    if (lost * role->run.sum < blame->wait_ns * fmax(1, (double)role->ranks.count / 3))
        return false;
    double awake = ratio(awake_compute, role->compute.sum);
    /* Ranks that need a core to compute take turns because they must. */
    if (blame->kind == BLAME_NOBODY) {
        const Cell *waits = &summary->spots.items[blame->largest].row.sum.total;
        return awake > 0.5 || ratio((double)waits->wait_ns, (double)waits->calls) <
                                  TIME_SLICE_NS * lost / (1 - lost);
    }
    /* A short stretch now and then loses a whole time slice; a long one takes anything from its
     * own length to that over the share of a core that the rank gets. Sleep loses nothing. */
    double exposed_ns = blame->pass_ns * awake;
    double from_slices = sqrt(lost * TIME_SLICE_NS * exposed_ns);
    double from_shares = exposed_ns * lost / (2 * sqrt(1 - lost));
    /* Compute that varies on all ranks alike makes nobody wait, so the waits bound what matters. */
    double passes =
        ratio(spread_mean(&summary->spots.items[blame->stretch].compute), blame->pass_ns);
    double deviation_ns = fmin(blame->deviation_ns, 2 * ratio(blame->largest_ns, passes));
    return deviation_ns <= fmax(fmax(from_slices, from_shares), lost * TIME_SLICE_NS / 2);
}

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
    add_finding(summary, CAUSE_SHARED_CORES, stake_ns, NO_ID,
                phrase(summary,
                       "the average rank queues for a core for %s of the run, and rank %d for "
                       "%s; %s",
                       share_of_run(summary, spread_mean(&queued)).text, queued.most_rank,
                       share_of_run(summary, (double)queued.most).text,
                       placement_phrase(summary, queued.most_rank)));
}
