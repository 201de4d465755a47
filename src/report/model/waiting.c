#include "report/model/waiting.h"

#include "report/model/ages.h"
#include "report/model/census.h"
#include "report/model/poll_loops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What even a poor network achieves. A call that takes longer was held up by something else. */
static const double SLOW_LATENCY_NS = 1e6, SLOW_NS_PER_BYTE = 20;
static const double SLOW_LATENCY_IN_NODE_NS = 50e3;
/* What a good one achieves: the scale of a call's noise where its floor is no guide. */
static const double FAST_LATENCY_NS = 1e3, FAST_NS_PER_BYTE = 0.1;
/* Transfer may take this many times its floor on a busy network. */
static const double CONGESTION = 4;
/* Without firm evidence of lateness, this much above the floor is taken for noise. */
static const double USUAL_NOISE = 0.25;
/* And at least this much a call: latency within a node varies by as much. */
static const double LEAST_NOISE_NS = 500;
/* Of the run. */
static const double NOTABLE_ERROR = 0.02;

/* FloorKey.variant. Stored in profiles: add to the end, and never renumber. */
typedef enum {
    SIDE_SENDER,   /* of a point-to-point message */
    SIDE_RECEIVER, /* of a point-to-point message, or an end of a rooted collective that obtains */
    SIDE_GIVER,    /* an end of a rooted collective that only gives, and so may leave early */
    SIDE_PEER,     /* of a call that all ranks leave together */
    SIDE_SETUP,    /* as SIDE_PEER, but slow by nature */
    SIDE_NONE      /* does not wait for other ranks */
} Side;

/* A cell that may hold waiting, and how much it has been granted so far. */
typedef struct {
    Cell *cell;
    double granted_ns;
    double span_ns;   /* all that could be waiting */
    double floor_ns;  /* transfer, were each call as quick as the quickest of its sort */
    double least_ns;  /* transfer, if even that quickest call had to wait */
    double slow_ns;   /* more than any network would need */
    double noise_ns;  /* how much of the span one step of doubt takes away */
    double delay_ns;  /* that went on turns on a core, after the last rank had arrived */
    double asking_ns; /* in the current round */
} Candidate;

struct WaitEstimator {
    const Profile *profile;
    double send_floor_ns[SIZE_COUNT];
    double latency_ns; /* of the quickest call that all ranks take part in */
    Census census;
    double oldest_ns; /* 0 unless the ranks' ages differ */
    double jitter_factor;
    VEC(int32_t) last_rank_at; /* by path, plus one */
    VEC(Candidate) candidates;
};

/* A profile that does not tell threads apart has its evidence summed over them. */
static double weight_in(const Profile *profile, float weight) {
    return profile->absent & ABSENT_THREADS ? 1 : weight;
}

static Side collective_side(const Leaf *function, const Cell *cell) {
    if (!(function->traits & TRAIT_ROOTED))
        return SIDE_PEER;
    return cell->bytes_sent && !cell->bytes_received ? SIDE_GIVER : SIDE_RECEIVER;
}

static Side awaited_side(const Profile *profile, const Cell *cell) {
    if (cell->key.origin == NO_ID)
        return SIDE_RECEIVER;
    const Leaf *origin = path_leaf(profile, cell->key.origin);
    if (origin->kind == KIND_IO)
        return SIDE_NONE;
    return origin->traits & TRAIT_SENDS ? SIDE_SENDER : SIDE_RECEIVER;
}

static Side side_of(const Profile *profile, const Cell *cell) {
    const Leaf *function = path_leaf(profile, cell->key.path);
    if (!cell->calls || function->traits & TRAIT_NONBLOCKING || cell->key.partner == PARTNER_NULL)
        return SIDE_NONE;
    switch (function->kind) {
    case KIND_SEND:
        return SIDE_SENDER;
    case KIND_RECEIVE:
    case KIND_RMA_SYNC:
        return SIDE_RECEIVER;
    case KIND_WAIT:
    case KIND_POLL:
        return awaited_side(profile, cell);
    case KIND_BARRIER:
    case KIND_COLLECTIVE:
    case KIND_REDUCTION:
        return collective_side(function, cell);
    case KIND_MANAGE:
    case KIND_FINALIZE:
        return SIDE_SETUP;
    default:
        return SIDE_NONE;
    }
}

static FloorKey floor_key(const Profile *profile, const Cell *cell, Side side) {
    Id function = profile->paths.items[cell->key.path].leaf;
    return (FloorKey){function, cell->key.comm, cell->key.size, side};
}

static double work_ns(const Profile *profile, const Cell *cell, double idle_ns) {
    bool is_io = path_leaf(profile, cell->key.path)->kind == KIND_IO;
    return weight_in(profile, cell->compute_weight) * ((double)cell->compute_ns - idle_ns) +
           weight_in(profile, cell->time_weight) * (is_io ? (double)cell->time_ns : 0);
}

typedef struct {
    Id path;
    double work_ns, jitter_ns;
} PathWork;

void waiting_add_evidence(Profile *profile, RankDetail *whole, size_t finished_cells) {
    Rank *rank = &profile->ranks.items[whole->rank - profile->first_rank];
    threads_weigh(profile, whole);
    const RankDetail *detail = &(RankDetail){.cells = {whole->cells.items, finished_cells, 0}};
    PollLoops loops = poll_loops_find(profile, rank, whole, finished_cells);
    Id *place_plus_one = allocate(profile->paths.count, sizeof(Id)); /* by path: in `sums` */
    VEC(PathWork) sums = {0};
    VEC_RESERVE(sums, finished_cells);
    double work = 0, in_cells = 0;
    VEC_EACH (cell, detail->cells) {
        if (!cell->calls)
            continue;
        Side side = side_of(profile, cell);
        if (side != SIDE_NONE && cell->key.size != SIZE_EMPTY_POLL)
            profile_lower_floor(profile, floor_key(profile, cell, side), cell->shortest_ns);
        if (!place_plus_one[cell->key.path]) {
            VEC_ADD(sums)->path = cell->key.path;
            place_plus_one[cell->key.path] = (Id)sums.count;
        }
        Id id = place_plus_one[cell->key.path] - 1;
        double weight = weight_in(profile, cell->compute_weight);
        double cell_work = work_ns(profile, cell, poll_loops_idle_ns(&loops, cell));
        sums.items[id].work_ns += cell_work;
        if (cell->key.size != SIZE_EMPTY_POLL)
            sums.items[id].jitter_ns += weight * cell_jitter_ns(cell);
        work += cell_work;
        in_cells += weight * (double)cell->compute_ns;
    }
    VEC_EACH (sum, sums)
        profile_raise_path(profile, sum->path, whole_number(sum->work_ns),
                           whole_number(sum->jitter_ns));
    /* A rank that hangs or dies outside MPI has a last stretch that no cell holds. */
    double outside_ns = (double)less_by(rank_run_ns(rank), whole->in_mpi_ns);
    rank->work_ns = whole_number(work + fmax(0, outside_ns - in_cells));
    free(sums.items);
    free(place_plus_one);
    poll_loops_free(&loops);
}

static bool spans_all_ranks(const Profile *profile, Id comm) {
    if (comm == NO_ID || profile->comms.items[comm].group == NO_ID)
        return false;
    return profile->groups.items[profile->comms.items[comm].group].size == profile->ranks.count;
}

static void lower(double *least, double value) {
    if (!*least || value < *least)
        *least = value;
}

WaitEstimator *waiting_estimator_new(const Profile *profile) {
    WaitEstimator *estimator = allocate(1, sizeof *estimator);
    estimator->profile = profile;
    Census census = estimator->census = census_of(profile);
    /* The mean of the highest of n values is at most sqrt(n - 1) deviations above their mean. */
    estimator->jitter_factor = sqrt(fmax(0, (double)profile->ranks.count - 1));
    estimator->oldest_ns = census.ages_differ ? (double)census.ages.most : 0;
    VEC_EACH (floor, profile->floors) {
        if (floor->key.variant == SIDE_SENDER && floor->key.size < SIZE_COUNT)
            lower(&estimator->send_floor_ns[floor->key.size], (double)floor->shortest_ns);
        if (floor->key.variant == SIDE_PEER && spans_all_ranks(profile, floor->key.comm))
            lower(&estimator->latency_ns, (double)floor->shortest_ns);
    }
    return estimator;
}

void waiting_estimator_free(WaitEstimator *estimator) {
    free(estimator->last_rank_at.items);
    free(estimator->candidates.items);
    free(estimator);
}

static Candidate polling_candidate(Cell *cell, double idle_ns, const PollLoops *loops) {
    return (Candidate){.cell = cell,
                       .span_ns = (double)cell->time_ns + idle_ns,
                       .slow_ns = INFINITY,
                       .noise_ns = (1 + poll_loops_at(loops, cell->key.path)) * FAST_LATENCY_NS};
}

/* A wait may be for other requests too, beside that of its partner. */
static bool stays_in_node(const WaitEstimator *estimator, const Rank *rank, const Cell *cell) {
    const Profile *profile = estimator->profile;
    size_t partner = (size_t)cell->key.partner;
    if (profile->nodes.count == 1)
        return !estimator->census.is_partial && cell->key.partner != PARTNER_OUTSIDE;
    return path_leaf(profile, cell->key.path)->kind == KIND_RECEIVE &&
           partner < profile->ranks.count && node_of_rank(profile, partner) == rank->node;
}

static Candidate blocking_candidate(const WaitEstimator *estimator, const Rank *rank, Cell *cell,
                                    Side side) {
    const Profile *profile = estimator->profile;
    FloorKey key = floor_key(profile, cell, side);
    Id id = index_find(&profile->index.floors, &key, sizeof key);
    /* A call that was cut short may be the only one of its sort, and shows no floor. */
    double floor = id == NO_ID ? 0 : (double)profile->floors.items[id].shortest_ns;
    /* The last rank to reach a collective never waits, but a receiver may wait every time. */
    bool together = side == SIDE_PEER || side == SIDE_SETUP;
    double least = floor;
    if (!together && key.size < SIZE_COUNT)
        least = fmin(floor, estimator->send_floor_ns[key.size]);
    double bytes = key.size < 64 ? (double)(UINT64_C(1) << key.size) : 0;
    double latency =
        stays_in_node(estimator, rank, cell) ? SLOW_LATENCY_IN_NODE_NS : SLOW_LATENCY_NS;
    double slow = latency + bytes * SLOW_NS_PER_BYTE + CONGESTION * (least + estimator->latency_ns);
    double first_ns = SLOW_LATENCY_NS - latency; /* a first call may set up its buffers */
    double calls = (double)cell->calls;
    return (Candidate){.cell = cell,
                       .span_ns = (double)cell->time_ns,
                       .floor_ns = calls * floor,
                       .least_ns = calls * least,
                       .slow_ns = side == SIDE_SETUP ? INFINITY : calls * slow + first_ns,
                       .noise_ns = calls * (least + FAST_LATENCY_NS + bytes * FAST_NS_PER_BYTE)};
}

/* Grants what the candidates ask for, as far as their total stays within `budget_ns`. Past that,
 * all are doubted alike, each in units of its own noise, so the long waits outlast the slow
 * transfers. The total is convex and piecewise linear in the doubt, so Newton's method ends
 * exactly. */
static void grant(WaitEstimator *estimator, double budget_ns) {
    enum { MOST_STEPS = 16 };
    double doubt = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        double total = 0, slope = 0;
        VEC_EACH (candidate, estimator->candidates) {
            double asking = candidate->asking_ns - doubt * candidate->noise_ns;
            bool open = asking > candidate->granted_ns;
            double weight = weight_in(estimator->profile, candidate->cell->time_weight);
            total += weight * (open ? asking : candidate->granted_ns);
            slope += open ? weight * candidate->noise_ns : 0;
        }
        if (!slope)
            break;
        if (total <= budget_ns * 1.001 + 1)
            break;
        doubt += (total - budget_ns) / slope;
    }
    VEC_EACH (candidate, estimator->candidates) {
        double asking = candidate->asking_ns - doubt * candidate->noise_ns;
        if (asking > candidate->granted_ns)
            candidate->granted_ns = asking;
    }
}

/* How long other ranks' work can have kept one rank waiting. */
typedef struct {
    double known_ns;   /* waiting that was measured, and so needs no estimate */
    double steady_ns;  /* by which the busiest rank outworked it */
    double by_path_ns; /* the same, path by path, for the busiest rank may differ between them */
    double jitter_ns;  /* more, if the busiest rank differs from step to step */
} Budgets;

static void add_path_budget(WaitEstimator *estimator, int32_t rank, Id id, Budgets *budgets) {
    if (estimator->last_rank_at.items[id] == rank + 1)
        return;
    estimator->last_rank_at.items[id] = rank + 1;
    const Path *path = &estimator->profile->paths.items[id];
    budgets->by_path_ns += (double)path->most_work_ns;
    /* One interruption among many short stretches inflates their deviation far beyond what it can
     * cost, and no rank waits for more than the others work. */
    double others = (double)estimator->profile->ranks.count - 1;
    budgets->jitter_ns += fmin((double)path->most_jitter_ns * estimator->jitter_factor,
                               (double)path->most_work_ns * others);
}

/* A rank cannot have waited for what the others did after its own figures end. */
static void cut_to_age(const WaitEstimator *estimator, double age_ns, Budgets *budgets) {
    budgets->steady_ns = fmin(budgets->steady_ns, estimator->census.most_work_share * age_ns);
    budgets->by_path_ns *= age_ns / estimator->oldest_ns;
    budgets->jitter_ns *= age_ns / estimator->oldest_ns;
}

/* Where ranks take turns at being late, a step's longest compute exceeds the mean by at least the
 * variance over the mean. If the calls have no room for that, it varies on all ranks alike. */
static double wait_for_stragglers_ns(const Candidate *candidate) {
    const Cell *cell = candidate->cell;
    double jitter_ns = cell->key.size == SIZE_EMPTY_POLL ? 0 : cell_jitter_ns(cell);
    double ns = ratio(jitter_ns * jitter_ns, (double)cell->compute_ns);
    return ns > (1 + USUAL_NOISE) * candidate->span_ns ? 0 : fmin(ns, candidate->span_ns);
}

/* A profile of format 1 gives the figures that its release gave, and only their error is new. */
static void allow_for_queueing(WaitEstimator *estimator, const Rank *rank, const PollLoops *loops) {
    if (estimator->profile->absent & ABSENT_THREADS)
        return;
    VEC_EACH (candidate, estimator->candidates) {
        const Cell *cell = candidate->cell;
        double waits = cell->key.size == SIZE_EMPTY_POLL ? poll_loops_at(loops, cell->key.path)
                                                         : (double)cell->calls;
        candidate->delay_ns =
            core_delay_ns(&estimator->census.queue, rank, waits, candidate->span_ns);
        if (candidate->delay_ns)
            candidate->delay_ns =
                fmin(candidate->delay_ns, candidate->span_ns - wait_for_stragglers_ns(candidate));
    }
}

static Budgets collect_candidates(WaitEstimator *estimator, RankDetail *detail) {
    const Profile *profile = estimator->profile;
    const Rank *rank = &profile->ranks.items[detail->rank];
    Budgets budgets = {.steady_ns = estimator->census.most_work_ns};
    PollLoops loops = poll_loops_find(profile, rank, detail, detail->cells.count);
    VEC_GROW(estimator->last_rank_at, profile->paths.count);
    VEC_GROW(estimator->candidates, detail->cells.count);
    Candidate *next = estimator->candidates.items;
    VEC_EACH (cell, detail->cells) {
        cell->wait_ns = 0;
        if (!cell->calls)
            continue;
        add_path_budget(estimator, detail->rank, cell->key.path, &budgets);
        Side side = side_of(profile, cell);
        if (cell->synchronised_ns) {
            cell->wait_ns = cell->time_ns - less_by(cell->time_ns, cell->synchronised_ns);
            budgets.known_ns += weight_in(profile, cell->time_weight) * (double)cell->wait_ns;
        } else if (side != SIDE_NONE && cell->key.size == SIZE_EMPTY_POLL) {
            if (!poll_loops_only_work(&loops, cell))
                *next++ = polling_candidate(cell, poll_loops_idle_ns(&loops, cell), &loops);
        } else if (side != SIDE_NONE) {
            *next++ = blocking_candidate(estimator, rank, cell, side);
        }
    }
    estimator->candidates.count = (size_t)(next - estimator->candidates.items);
    allow_for_queueing(estimator, rank, &loops);
    poll_loops_free(&loops);
    if (estimator->oldest_ns)
        cut_to_age(estimator, (double)rank_age_ns(rank), &budgets);
    budgets.steady_ns -= (double)rank->work_ns;
    budgets.by_path_ns -= (double)rank->work_ns;
    return budgets;
}

static double between_polls_ns(const Candidate *candidate) {
    return fmax(0, candidate->granted_ns - (double)candidate->cell->time_ns);
}

/* The waiting between polls has only the time that the calls leave of the run. */
static void book_waiting(WaitEstimator *estimator, double outside_ns) {
    double between_ns = 0;
    VEC_EACH (candidate, estimator->candidates)
        between_ns += candidate->cell->time_weight * between_polls_ns(candidate);
    double surplus = between_ns > outside_ns ? 1 - outside_ns / between_ns : 0;
    VEC_EACH (candidate, estimator->candidates)
        candidate->cell->wait_ns =
            whole_number(candidate->granted_ns - surplus * between_polls_ns(candidate));
}

static double usual_noise_ns(const Candidate *candidate) {
    double least_ns = candidate->floor_ns ? LEAST_NOISE_NS * (double)candidate->cell->calls : 0;
    return fmax(fmax(USUAL_NOISE * candidate->floor_ns, least_ns), candidate->delay_ns);
}

void waiting_estimate(WaitEstimator *estimator, RankDetail *detail) {
    const Profile *profile = estimator->profile;
    if (profile->absent & ABSENT_WAITING || !detail->cells.count)
        return;
    Budgets budgets = collect_candidates(estimator, detail);
    const Rank *rank = &profile->ranks.items[detail->rank];

    /* Calls too slow for any network waited, provided that some rank was busy meanwhile.
     * In a deadlock none is. */
    VEC_EACH (candidate, estimator->candidates) {
        double ns = candidate->span_ns - candidate->delay_ns;
        candidate->asking_ns = ns > candidate->slow_ns ? ns - candidate->noise_ns * CONGESTION : 0;
    }
    double others_busy = estimator->census.all_busy_ns - rank_least_busy_ns(rank);
    grant(estimator, estimator->census.is_partial ? INFINITY : others_busy - budgets.known_ns);

    /* Ranks start and end together, so one that worked less waited for the difference. */
    VEC_EACH (candidate, estimator->candidates)
        candidate->asking_ns = candidate->span_ns - candidate->least_ns;
    grant(estimator, budgets.steady_ns - budgets.known_ns);

    /* Work that is uneven in other ways gives only an upper bound, so here the floors decide. */
    VEC_EACH (candidate, estimator->candidates)
        candidate->asking_ns = candidate->span_ns - candidate->floor_ns - usual_noise_ns(candidate);
    grant(estimator,
          fmax(budgets.steady_ns, budgets.by_path_ns) + budgets.jitter_ns - budgets.known_ns);

    book_waiting(estimator, (double)less_by(rank_run_ns(rank), detail->in_mpi_ns));
}

double waiting_error_ns(const Profile *profile) {
    CoreQueue job = core_queue_of(profile);
    double error_ns = 0;
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            error_ns += core_delay_ns(&job, rank, (double)rank->calls,
                                      (double)less_by(rank_run_ns(rank), rank->work_ns));
    return error_ns;
}

const char *waiting_caveat(Profile *profile) {
    double run_ns = 0;
    VEC_EACH (rank, profile->ranks)
        run_ns += rank->state == RANK_MISSING ? 0 : (double)rank_run_ns(rank);
    double error = ratio(waiting_error_ns(profile), run_ns);
    if (error < NOTABLE_ERROR || profile->absent & ABSENT_WAITING)
        return NULL;
    return profile_format(
        profile,
        "Ranks queued for cores, so waiting and transfer may each be out by %.0f%% of the run.",
        100 * error);
}
