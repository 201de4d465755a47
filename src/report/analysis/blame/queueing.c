#include "report/analysis/blame/queueing.h"

#include "report/model/waiting.h"

#include <math.h>

static const double TIME_SLICE_NS = 4e6;
/* Slices differ with the kernel and the rivals, so the delays may vary this much more. */
static const double SLICE_DOUBT = 2;
/* With more ranks, those that queue do so mostly at the same time. */
static const double HELD_UP_BY_ONE = 3;
/* Ranks that queue for this much of the run may be late by any amount through luck. */
static const double STARVED = 0.9;
/* So many samples tell how much of the compute had no core. */
static const double ENOUGH_SAMPLES = 30;

/* Work that takes each thread a time on a CPU of its own takes `load` times as long. The time that
 * they did queue bounds that, since they need not all have been ready at once. */
double threads_queued_ns(const Summary *summary, int32_t rank) {
    const Rank *own = &summary->profile->ranks.items[rank];
    double load = summary->binding.loads.items[rank];
    if (load <= 1 || rank_demand(own) < 2 ||
        summary->binding.nodes.items[own->node].shape.crowding == CROWDING_SIBLINGS)
        return 0;
    double each_ns = (double)own->worker_cpu_ns / (own->busy_threads - 1);
    double in_queue_ns = (double)own->runqueue_ns + (double)own->worker_queue_ns;
    double run_ns = (double)summary->ranks.items[rank].run_ns;
    return fmin(fmin(each_ns * (load - 1), in_queue_ns), run_ns * (1 - 1 / load));
}

double queued_ns(const Summary *summary, int32_t rank) {
    return fmax(rank_queued_ns(&summary->profile->ranks.items[rank]),
                threads_queued_ns(summary, rank));
}

double queued_share(const Summary *summary, const Role *role) {
    double queued = 0;
    VEC_EACH (rank, role->ranks)
        queued += queued_ns(summary, *rank);
    return fmin(0.99, ratio(queued, role->run.sum));
}

static double held_up_ns(const Summary *summary, double ranks) {
    return summary->routines.queued_ns * fmin(ranks - 1, HELD_UP_BY_ONE);
}

double waiting_from_queueing_ns(const Summary *summary) {
    return held_up_ns(summary, summary->run.ranks);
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
    bool within_noise = lost > STARVED || lead_ns < blame->others_ns * lost / 2;
    return own_lead_ns < lead_ns / 3 &&
           (within_noise || at_their_pace_ns - blame->others_ns < lead_ns / 3);
}

/* The samples tell how much of the queueing was outside MPI, where it makes a rank late. What was
 * inside, as on waking from a wait, does so too, and is taken to be up to as much again. Compute
 * that is mostly queueing varies as the queue does. */
static bool sampled_queueing_explains(const Summary *summary, const Role *role,
                                      const Blame *blame) {
    double outside_ns = ratio(held_up_ns(summary, (double)role->ranks.count), summary->run.ranks);
    double all_ns = queued_share(summary, role) * spread_mean(&role->run);
    return fmax(outside_ns, fmin(2 * outside_ns, all_ns)) > blame->wait_ns ||
           (2 * summary->routines.queued_ns > summary->compute.sum && all_ns > blame->wait_ns);
}

/* Of the compute that is not sleep. Ranks that yield while they wait do most of their queueing in
 * MPI, where it cannot make their compute vary. */
static double queued_share_of_compute(const Summary *summary, const Role *role, double awake_ns) {
    double share = queued_share(summary, role), outside_ns = summary->routines.queued_ns;
    if (summary->heaps.samples * ratio(awake_ns, summary->compute.sum) < ENOUGH_SAMPLES)
        return share;
    VEC_EACH (rank, role->ranks)
        outside_ns += threads_queued_ns(summary, *rank);
    return fmin(share, outside_ns / awake_ns);
}

/* The deviation that queueing gives to a stretch that is awake for so long. A short one now and
 * then loses a time slice to each rival for its core; a long one takes anything from its own length
 * to that over the share of a core that the rank gets. */
static double deviation_from_queueing_ns(double lost, double exposed_ns) {
    double from_slices =
        SLICE_DOUBT * sqrt(lost * TIME_SLICE_NS * fmax(1, lost / (1 - lost)) * exposed_ns);
    return fmax(from_slices, exposed_ns * lost / (2 * sqrt(1 - lost)));
}

bool queueing_explains(const Summary *summary, const Role *role, const Blame *blame) {
    if (blame->kind == BLAME_RANKS)
        return are_late_from_queueing(summary, role, blame);
    if (sampled_queueing_explains(summary, role, blame))
        return true;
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
        const Cell *waits = &summary->stops.items[blame->symptoms[0].stop].row.sum.total;
        return awake > 0.5 || ratio((double)waits->wait_ns, (double)waits->calls) <
                                  TIME_SLICE_NS * lost / (1 - lost);
    }
    double queueing_ns = deviation_from_queueing_ns(
        queued_share_of_compute(summary, role, awake_compute), blame->pass_ns * awake);
    /* Compute that varies on all ranks alike makes nobody wait, so the waits bound what matters. */
    double passes = ratio(spread_mean(&summary->stops.items[blame->to].compute), blame->pass_ns);
    double deviation_ns = fmin(blame->deviation_ns, 2 * ratio(blame->symptoms[0].wait_ns, passes));
    return deviation_ns <= fmax(queueing_ns, lost * TIME_SLICE_NS / 2);
}
