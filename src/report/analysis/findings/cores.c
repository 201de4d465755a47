/* The findings about cores: threads that are bound badly, that have too few, or that lose theirs to
 * others. */
#include "report/analysis/blame/queueing.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/launchers.h"
#include "report/analysis/findings/wording.h"
#include "report/model/ownership.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Shares of the run. A fault in the binding is certain and quick to mend, so it needs less. */
static const double NOTABLE_QUEUE = 0.1, NOTABLE_CROWDING = 0.05;
static const double NOTABLE_EXCESS = 0.25; /* of the queueing, over what the binding explains */

static const Rank *rank_at(const Summary *summary, int32_t rank) {
    return &summary->profile->ranks.items[rank];
}

static const NodeBinding *node_of(const Summary *summary, int32_t rank) {
    static const NodeBinding unknown;
    Id node = rank_at(summary, rank)->node;
    return node == NO_ID ? &unknown : &summary->binding.nodes.items[node];
}

static const char *host_of(const Summary *summary, int32_t rank) {
    Id node = rank_at(summary, rank)->node;
    return node == NO_ID ? "its node"
                         : phrase(summary, "%.60s", summary->profile->nodes.items[node]);
}

static CrowdingKind crowding_at(const Summary *summary, int32_t rank) {
    return summary->binding.loads.items[rank] > 1 ? node_of(summary, rank)->shape.crowding
                                                  : CROWDING_NONE;
}

static bool is_fault_of_binding(CrowdingKind kind) {
    return kind != CROWDING_NODE && kind != CROWDING_QUOTA;
}

/* Evidence */

static const char *room_phrase(const Summary *summary, uint32_t cores, uint32_t cpus) {
    Brief whole = counted(cores, "core");
    return cpus > cores ? phrase(summary, "%s (%u hardware threads)", whole.text, cpus)
                        : phrase(summary, "%s", whole.text);
}

/* "4 ranks", or "2 ranks with 8 threads in all". */
static const char *crowd_phrase(const Summary *summary, const Crowded *crowd) {
    Brief ranks = counted(crowd->ranks, "rank");
    if (crowd->threads == crowd->ranks)
        return phrase(summary, "%s", ranks.text);
    return phrase(summary, "%s with %u threads%s", ranks.text, crowd->threads,
                  crowd->ranks > 1 ? " in all" : "");
}

static const char *other_nodes_phrase(const Summary *summary, CrowdingKind kind) {
    uint32_t nodes = 0;
    VEC_EACH (each, summary->binding.kinds)
        nodes += each->shape.crowding == kind ? each->nodes : 0;
    return nodes > 1 ? phrase(summary, ", and likewise on %s", counted(nodes - 1, "more node").text)
                     : "";
}

static const char *crowding_phrase(const Summary *summary, const NodeBinding *node) {
    const Crowded *crowd = &node->worst;
    const Rank *first = rank_at(summary, crowd->first_rank);
    const char *room = room_phrase(summary, crowd->cores, crowd->cpus);
    const char *host = host_of(summary, crowd->first_rank), *who = crowd_phrase(summary, crowd);
    const char *has = crowd->ranks == 1 ? "has" : "have";
    if (node->shape.crowding == CROWDING_QUOTA)
        return phrase(summary, "%s %s a CPU quota of only %g core%s on %s", who, has,
                      node->shape.quota_percent / 100.0,
                      node->shape.quota_percent == 100 ? "" : "s", host);
    if (node->shape.crowding == CROWDING_NODE)
        return phrase(summary, "%s %s only %s on %s", who, has, room, host);
    if (crowd->ranks > 1)
        return phrase(summary, "ranks overlap, as %s are bound to the same %s on %s", who,
                      crowd->cores == 1 ? room + strlen("1 ") : room, host);
    return phrase(summary, "%u threads%s are bound to %s in rank %d on %s", crowd->threads,
                  first->busy_mpi_threads ? ", one of them MPI's own," : "", room,
                  crowd->first_rank, host);
}

static const char *neighbour_phrase(const Summary *summary, int32_t rank) {
    const NodeBinding *node = node_of(summary, rank);
    if (!node->shape.least_threads || !node->shape.least_cores)
        return phrase(summary, "other threads or processes compete for the cores on %s",
                      host_of(summary, rank));
    return phrase(summary,
                  "its threads have cores enough, so other processes %scompete for them on %s",
                  node->shape.bound_ranks ? "" : "probably ", host_of(summary, rank));
}

/* Remedies */

static const char *fewer_threads(const Summary *summary, int32_t rank, uint32_t room) {
    if (rank_at(summary, rank)->busy_mpi_threads)
        return "Turn off MPI's progress thread";
    const char *asked = profile_setting(summary->profile, "OMP_NUM_THREADS");
    uint64_t team = asked ? strtoul(asked, NULL, 10) : summary->ranks.items[rank].team.threads;
    if (team && team <= room)
        return "Limit the threads that run beside OpenMP's team, as with OPENBLAS_NUM_THREADS=1 or "
               "MKL_NUM_THREADS=1";
    return phrase(summary, "Set OMP_NUM_THREADS=%u", room);
}

static const char *binding_advice(const Summary *summary, const NodeBinding *node) {
    const NodeShape *shape = &node->shape;
    const Crowded *crowd = &node->worst;
    uint32_t threads = (crowd->threads + crowd->ranks - 1) / crowd->ranks;
    uint32_t cpus = shape->given_cpus ? shape->given_cpus : crowd->cpus;
    const char *option = binding_option(summary->profile, node, threads);
    const char *share = threads == 1 ? "a core of its own" : phrase(summary, "%u cores", threads);
    const char *setting = confining_setting(summary->profile);
    if (setting)
        option = phrase(summary, "%s, and without %.60s", option, setting);
    if ((uint64_t)threads * shape->ranks <= cpus)
        return phrase(summary, "Give each rank %s, with %s.", share, option);
    if (shape->ranks > cpus)
        return phrase(summary, "Run at most %s on each node, and use more nodes.",
                      counted(cpus / threads ? cpus / threads : 1, "rank").text);
    const char *fewer = fewer_threads(summary, crowd->first_rank, cpus / shape->ranks);
    if (cpus / shape->ranks > crowd->cpus / crowd->ranks)
        fewer = phrase(summary, "%s and use %s", fewer,
                       binding_option(summary->profile, node, cpus / shape->ranks));
    return phrase(summary,
                  "%s, to fit the job's %s there. For the full gain, ask for more cores, and give "
                  "each rank %s with %s.",
                  fewer, room_phrase(summary, shape->given_cores ?: cpus, cpus), share, option);
}

static const char *crowding_advice(const Summary *summary, const NodeBinding *node) {
    if (node->shape.crowding != CROWDING_QUOTA)
        return binding_advice(summary, node);
    return phrase(summary, "Raise the quota of the job's container or control group to %s.",
                  counted(node->worst.threads, "core").text);
}

static const char *neighbour_advice(const Summary *summary, int32_t rank) {
    const NodeBinding *node = node_of(summary, rank);
    if (!node->shape.least_threads)
        return NULL;
    bool are_placed = node->shape.bound_ranks || node->shape.ranks == 1;
    /* Linux may leave threads on one core for long, though they are free to take another. */
    if (are_placed && rank_at(summary, rank)->busy_threads > 1 && has_teams(&summary->teams) &&
        !profile_setting(summary->profile, "OMP_PROC_BIND") &&
        !profile_setting(summary->profile, "OMP_PLACES"))
        return "Look for other work on that node; if there is none, keep the threads apart with "
               "OMP_PROC_BIND=true.";
    if (are_placed)
        return "Look for other work on that node, or ask for nodes of your own.";
    return phrase(summary,
                  "Look for other work on that node; if there is none, bind the ranks with %s.",
                  binding_option(summary->profile, node, node->shape.most_threads));
}

/* Findings */

/* `measure` is what the crowding did, as the start of a sentence; or "". */
static Finding *tell_crowding(Summary *summary, int32_t rank, double stake_ns,
                              const char *measure) {
    const NodeBinding *node = node_of(summary, rank);
    CrowdingKind kind = node->shape.crowding;
    bool is_binding = is_fault_of_binding(kind);
    const char *cause =
        phrase(summary, "%s%s", crowding_phrase(summary, node), other_nodes_phrase(summary, kind));
    Finding *finding =
        add_finding(summary, is_binding ? FINDING_BINDING : FINDING_SHARED_CORES, stake_ns, NO_ID,
                    !*measure    ? cause
                    : is_binding ? phrase(summary, "%s; %s", cause, measure)
                                 : phrase(summary, "%s; %s", measure, cause));
    finding->advice = crowding_advice(summary, node);
    for (int32_t each = 0; is_binding && (size_t)each < summary->binding.loads.count; each++)
        if (crowding_at(summary, each) == kind)
            *VEC_ADD(finding->ranks) = each;
    if (finding->ranks.count == summary->run.ranks)
        finding->ranks.count = 0;
    return finding;
}

/* Threads on one core do not queue; at worst they run at the pace of one. */
static double crowding_loss_ns(const Summary *summary, int32_t rank) {
    if (crowding_at(summary, rank) != CROWDING_SIBLINGS)
        return threads_queued_ns(summary, rank);
    const Rank *own = rank_at(summary, rank);
    double load = summary->binding.loads.items[rank];
    double busy_ns = (double)summary->ranks.items[rank].compute_ns;
    if (rank_demand(own) > 1)
        busy_ns = fmin(busy_ns, (double)own->worker_cpu_ns / (own->busy_threads - 1));
    return busy_ns * (1 - 1 / load);
}

static Spread crowding_losses(const Summary *summary) {
    Spread losses = {0};
    for (int32_t rank = 0; (size_t)rank < summary->binding.loads.count; rank++)
        if (crowding_at(summary, rank))
            spread_add(&losses, rank, whole_number(crowding_loss_ns(summary, rank)));
    return losses;
}

/* The most of a crowded rank's queueing that the job's own threads can account for. */
static double own_queueing_ns(const Summary *summary, int32_t rank) {
    double thread_cpu_ns = 0;
    VEC_EACH (other, summary->profile->ranks)
        if (other->state != RANK_MISSING && other->node == rank_at(summary, rank)->node)
            thread_cpu_ns =
                fmax(thread_cpu_ns,
                     ((double)other->user_ns + (double)other->system_ns) / rank_demand(other));
    return thread_cpu_ns * (summary->binding.loads.items[rank] - 1);
}

static const char *queue_phrase(const Summary *summary, const Spread *queued) {
    Brief most = share_of_run(summary, (double)queued->most);
    if (queued->ranks == 1)
        return phrase(summary, "rank %d queues for a core for %s of the run", queued->most_rank,
                      most.text);
    return phrase(summary,
                  "the average rank queues for a core for %s of the run, and rank %d for %s",
                  share_of_run(summary, spread_mean(queued)).text, queued->most_rank, most.text);
}

static void tell_neighbour(Summary *summary, int32_t rank, double stake_ns, const char *evidence) {
    const char *advice = neighbour_advice(summary, rank);
    add_finding(summary, FINDING_SHARED_CORES, stake_ns, NO_ID, evidence)->advice = advice;
}

/* A fault of the binding is not charged with what other processes took. */
static void tell_own_queueing(Summary *summary, const Spread *queued, double stake_ns,
                              double gain_ns) {
    int32_t rank = queued->most_rank;
    double foreign_ns = stake_ns - own_queueing_ns(summary, rank);
    if (!is_fault_of_binding(crowding_at(summary, rank)) ||
        !is_worth_telling(summary, foreign_ns, NOTABLE_EXCESS)) {
        tell_crowding(summary, rank, stake_ns, queue_phrase(summary, queued))->gain_ns = gain_ns;
        return;
    }
    tell_crowding(summary, rank, stake_ns - foreign_ns, "");
    tell_neighbour(summary, rank, foreign_ns,
                   phrase(summary,
                          "%s; that is more than the binding explains, so other processes also "
                          "take time on those cores of %s",
                          queue_phrase(summary, queued), host_of(summary, rank)));
}

/* Ranks that spin for each other on one core lose more than they queue: their time in the queue
 * outside MPI, and the waiting that the others' queueing causes. A call that needs its partner to
 * get a core looks like transfer, so at most all the busiest rank's time in MPI is such waiting. */
static double crowded_gain_ns(const Summary *summary, const Spread *queued, double blamed_ns) {
    if (crowding_at(summary, queued->most_rank) == CROWDING_OVERLAP)
        blamed_ns = fmax(blamed_ns, spread_mean(&summary->run) - (double)summary->compute.most);
    /* Few samples can overstate the first. Ranks that spin queue in MPI as much as outside it. */
    double outside_ns = fmin(summary->routines.queued_ns,
                             summary->compute.sum * queued_share(summary, summary->roles.items));
    return fmin(ratio(outside_ns, summary->run.ranks) + blamed_ns, 2 * (double)queued->most);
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
    CrowdingKind cause = crowding_at(summary, queued.most_rank);
    bool is_own_doing = cause && cause != CROWDING_SIBLINGS;
    Spread crowded = crowding_losses(summary);
    if (is_own_doing && is_worth_telling(summary, stake_ns, NOTABLE_CROWDING))
        tell_own_queueing(summary, &queued, stake_ns,
                          fmax(stake_ns, crowded_gain_ns(summary, &queued, blamed_ns)));
    else if (is_worth_telling(summary, (double)crowded.most, NOTABLE_CROWDING))
        tell_crowding(summary, crowded.most_rank, (double)crowded.most, "");
    if (!is_own_doing && is_worth_telling(summary, stake_ns, NOTABLE_QUEUE))
        tell_neighbour(summary, queued.most_rank, stake_ns,
                       phrase(summary, "%s; %s", queue_phrase(summary, &queued),
                              neighbour_phrase(summary, queued.most_rank)));
}
