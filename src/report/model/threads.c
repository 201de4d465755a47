#include "report/model/threads.h"

#include <math.h>
#include <stdlib.h>

/* A thread that is in MPI for this much of its life has nothing else to do. */
static const double LISTENING = 0.9;
/* A thread shares a site if it makes this much of the calls of the thread that makes most. */
static const double SHARING = 0.25;

/* Calls that cannot overlap: those of one thread, or the collectives on one communicator. */
typedef struct {
    double mpi_ns;
    double life_ns;     /* up to the end of its last call */
    double polling_ns;  /* between polls that found nothing */
    double gap_squares; /* its root bounds the longest time between two calls */
    uint64_t completed;
    bool communicates;
} Lane;

/* The calls of one MPI function from one line, by one thread or by all. */
typedef struct {
    uint64_t calls;
    uint32_t threads;
    Id all; /* in one thread's: that of all threads, plus one; its `calls` are the most of any */
} Callers;

typedef struct {
    const Profile *profile;
    const Rank *rank;
    Index thread_ids, comm_ids, caller_ids;
    VEC(Lane) threads, comms;
    VEC(Callers) callers;
} Weighing;

static FunctionKind kind_of(const Profile *profile, const Cell *cell) {
    return path_leaf(profile, cell->key.path)->kind;
}

/* While MPI starts or ends, it has the rank to itself. */
static bool is_alone(FunctionKind kind) { return kind == KIND_INIT || kind == KIND_FINALIZE; }

static bool is_blocking_collective(const Leaf *leaf) {
    return !(leaf->traits & TRAIT_NONBLOCKING) &&
           (leaf->kind == KIND_BARRIER || leaf->kind == KIND_COLLECTIVE ||
            leaf->kind == KIND_REDUCTION);
}

static Lane *thread_of(Weighing *weighing, const Cell *cell) {
    return VEC_FOR_KEY(weighing->threads, weighing->thread_ids, cell->key.thread);
}

static void measure_threads(Weighing *weighing, const RankDetail *detail) {
    VEC_EACH (cell, detail->cells) {
        FunctionKind kind = kind_of(weighing->profile, cell);
        Lane *thread = thread_of(weighing, cell);
        if (kind == KIND_INIT)
            continue;
        thread->life_ns += (double)cell->time_ns + (double)cell->compute_ns;
        thread->gap_squares += cell->compute_squares;
        if (kind == KIND_FINALIZE)
            continue;
        thread->mpi_ns += (double)cell->time_ns;
        thread->polling_ns += cell->key.size == SIZE_EMPTY_POLL ? (double)cell->compute_ns : 0;
        thread->communicates |= kind != KIND_LOCAL;
        if (kind != KIND_LOCAL && cell->key.size != SIZE_EMPTY_POLL)
            thread->completed += cell->calls;
    }
}

/* A listener may start late, or poll. What tells it from a thread that takes over for a while is
 * that the first thread goes on communicating meanwhile. */
static bool listens_beside(const Lane *thread, const Lane *first, double run_ns) {
    double longest_gap_ns = fmax(sqrt(first->gap_squares), run_ns - first->life_ns);
    return thread->mpi_ns + thread->polling_ns > LISTENING * thread->life_ns &&
           thread->completed < first->completed && first->mpi_ns <= LISTENING * run_ns &&
           2 * longest_gap_ns < thread->life_ns;
}

/* A listener is always in MPI, while another thread works and communicates no less. In a run that
 * was cut short, the thread that started MPI may be just as stuck, and is what matters. */
static void choose_threads(Weighing *weighing, const RankDetail *detail) {
    double run_ns = (double)rank_run_ns(weighing->rank), listening_ns = LISTENING * run_ns;
    Lane first = *thread_of(weighing, &(Cell){0});
    uint64_t by_workers = 0;
    bool any = false;
    VEC_EACH (thread, weighing->threads) {
        any |= thread->communicates;
        if (thread->mpi_ns <= listening_ns && thread->completed > by_workers)
            by_workers = thread->completed;
    }
    VEC_EACH (cell, detail->cells) {
        Lane *thread = thread_of(weighing, cell);
        bool may_listen = cell->key.thread || weighing->rank->state == RANK_FINALIZED;
        bool always_listens = may_listen && thread->mpi_ns > listening_ns && by_workers &&
                              thread->completed <= by_workers;
        if (!any)
            thread->communicates = true;
        else if (always_listens || listens_beside(thread, &first, run_ns))
            thread->communicates = false;
    }
}

/* By the innermost frame, since a team's threads differ in their outer ones. */
static Callers *callers_of(Weighing *weighing, const Cell *cell, Id thread) {
    const Path *path = &weighing->profile->paths.items[cell->key.path];
    Id frame = path->stack == NO_ID ? NO_ID : weighing->profile->stacks.items[path->stack].frame;
    Id key[] = {path->leaf, frame, thread};
    return VEC_FOR_KEY(weighing->callers, weighing->caller_ids, key);
}

static void count_callers(Weighing *weighing, const RankDetail *detail) {
    VEC_EACH (cell, detail->cells) {
        if (!thread_of(weighing, cell)->communicates)
            continue;
        const Callers *found = callers_of(weighing, cell, NO_ID);
        Id all = (Id)(found - weighing->callers.items);
        Callers *own = callers_of(weighing, cell, cell->key.thread);
        *own = (Callers){own->calls + cell->calls, .all = all + 1};
        if (own->calls > weighing->callers.items[all].calls)
            weighing->callers.items[all].calls = own->calls;
    }
    VEC_EACH (own, weighing->callers) {
        Callers *all = own->all ? &weighing->callers.items[own->all - 1] : NULL;
        if (all)
            all->threads += (double)own->calls >= SHARING * (double)all->calls;
    }
}

/* Gives each cell its share of its site. Returns the time in MPI of the busiest lane. */
static double share_sites(Weighing *weighing, RankDetail *detail) {
    bool in_turn = weighing->profile->flags & IMAGE_SERIALIZED;
    double busiest_ns = in_turn ? INFINITY : 0;
    VEC_EACH (cell, detail->cells) {
        const Leaf *leaf = path_leaf(weighing->profile, cell->key.path);
        const Lane *thread = thread_of(weighing, cell);
        cell->time_weight = is_alone(leaf->kind);
        cell->compute_weight = 0;
        if (!thread->communicates)
            continue;
        busiest_ns = fmax(busiest_ns, thread->mpi_ns);
        cell->compute_weight = 1 / fmaxf(1, (float)callers_of(weighing, cell, NO_ID)->threads);
        cell->time_weight = in_turn || is_alone(leaf->kind) || is_blocking_collective(leaf)
                                ? 1
                                : cell->compute_weight;
        if (is_blocking_collective(leaf)) {
            Lane *comm = VEC_FOR_KEY(weighing->comms, weighing->comm_ids, cell->key.comm);
            busiest_ns = fmax(busiest_ns, comm->mpi_ns += (double)cell->time_ns);
        }
    }
    return busiest_ns;
}

/* The time for which any thread that communicates was in MPI. Calls that were too short to be timed
 * count for `share` of theirs. One listener can be taken out of the measurement, but not two. */
static double measured_hold_ns(Weighing *weighing, const RankDetail *detail, double all_ns,
                               double share) {
    double held_ns = 0, untimed_ns = all_ns, listening_ns = 0, longest_ns = 0;
    VEC_EACH (overlap, detail->overlaps) {
        bool communicates =
            thread_of(weighing, &(Cell){.key.thread = overlap->thread})->communicates;
        double timed_ns = (double)overlap->timed_ns;
        held_ns += (double)overlap->held_ns - (communicates ? 0 : (double)overlap->alone_ns);
        untimed_ns -= communicates ? timed_ns : 0;
        listening_ns += communicates ? 0 : timed_ns;
        longest_ns = fmax(longest_ns, communicates ? 0 : timed_ns);
    }
    return held_ns - (listening_ns - longest_ns) + share * fmax(0, untimed_ns);
}

/* Threads that share a site may also take turns at it, which only the recorder can tell. Returns
 * the time for which they hold the rank up, which was thought to be `held_ns`. */
static double allow_for_turns(Weighing *weighing, RankDetail *detail, double held_ns,
                              double run_ns) {
    double all_ns = 0;
    VEC_EACH (thread, weighing->threads)
        all_ns += thread->communicates ? thread->mpi_ns : 0;
    double measured_ns = measured_hold_ns(weighing, detail, all_ns, ratio(held_ns, all_ns));
    measured_ns = fmin(measured_ns, fmin(all_ns, run_ns));
    if (!detail->overlaps.count || measured_ns <= held_ns)
        return held_ns;
    double growth = ratio(measured_ns - held_ns, all_ns - held_ns);
    VEC_EACH (cell, detail->cells)
        if (thread_of(weighing, cell)->communicates)
            cell->time_weight += (float)(growth * (1 - cell->time_weight));
    return measured_ns;
}

/* Threads at different sites overlap too, so the weights shrink until the times fit the run. */
static void fit_run(Weighing *weighing, RankDetail *detail, double busiest_ns) {
    double mpi_ns = 0, compute_ns = 0, run_ns = (double)rank_run_ns(weighing->rank);
    VEC_EACH (cell, detail->cells) {
        FunctionKind kind = kind_of(weighing->profile, cell);
        compute_ns += cell->compute_weight * (double)cell->compute_ns;
        mpi_ns += is_alone(kind) ? 0 : cell->time_weight * (double)cell->time_ns;
        run_ns -= kind == KIND_FINALIZE ? (double)cell->time_ns : 0;
    }
    double held_ns = fmax(0, fmin(mpi_ns, fmin(busiest_ns, run_ns)));
    VEC_EACH (cell, detail->cells)
        if (held_ns < mpi_ns && !is_alone(kind_of(weighing->profile, cell)))
            cell->time_weight *= (float)ratio(held_ns, mpi_ns);
    held_ns = allow_for_turns(weighing, detail, held_ns, run_ns);
    VEC_EACH (cell, detail->cells)
        if (compute_ns > run_ns - held_ns)
            cell->compute_weight *= (float)ratio(fmax(0, run_ns - held_ns), compute_ns);
}

static void weigh_by_thread(const Profile *profile, RankDetail *detail) {
    Weighing weighing = {.profile = profile, .rank = rank_of(profile, detail)};
    measure_threads(&weighing, detail);
    choose_threads(&weighing, detail);
    count_callers(&weighing, detail);
    fit_run(&weighing, detail, share_sites(&weighing, detail));
    index_free(&weighing.thread_ids);
    index_free(&weighing.comm_ids);
    index_free(&weighing.caller_ids);
    free(weighing.threads.items);
    free(weighing.comms.items);
    free(weighing.callers.items);
}

/* In a run that was cut short, no cell has the time since the last thread left MPI. */
static uint64_t time_in_no_cell_ns(const RankDetail *detail) {
    uint64_t least_ns = detail->positions.count ? UINT64_MAX : 0;
    VEC_EACH (position, detail->positions) {
        uint64_t outside_ns = position->state == THREAD_OUTSIDE ? position->for_ns : 0;
        least_ns = outside_ns < least_ns ? outside_ns : least_ns;
    }
    return least_ns;
}

/* Where cells do not tell their thread, their times still show how many lasted through the run. */
static double threads_that_lasted(const Profile *profile, const RankDetail *detail) {
    const Rank *rank = rank_of(profile, detail);
    double covered_ns = 0, run_ns = (double)less_by(rank_run_ns(rank), time_in_no_cell_ns(detail));
    VEC_EACH (cell, detail->cells)
        if (kind_of(profile, cell) != KIND_INIT && kind_of(profile, cell) != KIND_LOCAL)
            covered_ns += (double)cell->time_ns + (double)cell->compute_ns;
    double needed = ceil(ratio((double)rank->mpi_ns, run_ns));
    return fmax(1, fmin(rank->threads, fmax(needed, round(ratio(covered_ns, run_ns)))));
}

/* The compute before local calls may be that of threads which only ask for their rank, so it gets
 * what the other times leave of the run. */
static void fit_local_compute(const Profile *profile, RankDetail *detail) {
    double local_ns = 0;
    double room_ns = (double)less_by(rank_run_ns(rank_of(profile, detail)), detail->in_mpi_ns);
    VEC_EACH (cell, detail->cells) {
        double ns = cell->compute_weight * (double)cell->compute_ns;
        local_ns += kind_of(profile, cell) == KIND_LOCAL ? ns : 0;
        room_ns -= kind_of(profile, cell) == KIND_LOCAL ? 0 : ns;
    }
    VEC_EACH (cell, detail->cells)
        if (kind_of(profile, cell) == KIND_LOCAL && local_ns > room_ns)
            cell->compute_weight *= (float)ratio(fmax(0, room_ns), local_ns);
}

/* A rank that was cut short may have made calls after the last reading of its clock. */
static void cut_to_run(const Profile *profile, RankDetail *detail) {
    uint64_t run_ns = rank_run_ns(rank_of(profile, detail));
    double time = 1, compute = 1, compute_ns = 0;
    if (detail->in_mpi_ns > run_ns) {
        time = (double)run_ns / (double)detail->in_mpi_ns;
        detail->in_mpi_ns = run_ns;
    }
    VEC_EACH (cell, detail->cells)
        compute_ns += cell->compute_weight * (double)cell->compute_ns;
    if (compute_ns > (double)run_ns)
        compute = (double)(run_ns - detail->in_mpi_ns) / compute_ns;
    if (time == 1 && compute == 1)
        return;
    VEC_EACH (cell, detail->cells) {
        cell->compute_weight *= (float)compute;
        cell->time_weight *= kind_of(profile, cell) == KIND_INIT ? 1 : (float)time;
    }
}

static void weigh_alike(const Profile *profile, RankDetail *detail) {
    const Rank *rank = rank_of(profile, detail);
    uint32_t threads = rank->threads > 1 ? (uint32_t)threads_that_lasted(profile, detail) : 1;
    VEC_EACH (cell, detail->cells) {
        cell->compute_weight = 1 / (float)threads;
        cell->time_weight =
            threads > 1 && kind_of(profile, cell) == KIND_INIT ? 1 : cell->compute_weight;
    }
    detail->in_mpi_ns = rank->mpi_ns / threads;
    if (threads < rank->threads)
        fit_local_compute(profile, detail);
    cut_to_run(profile, detail);
}

void threads_weigh(const Profile *profile, RankDetail *detail) {
    const Rank *rank = rank_of(profile, detail);
    if (rank->threads > 1 && !(profile->absent & ABSENT_THREADS)) {
        weigh_by_thread(profile, detail);
        double in_mpi_ns = 0;
        VEC_EACH (cell, detail->cells)
            if (kind_of(profile, cell) != KIND_INIT)
                in_mpi_ns += cell->time_weight * (double)cell->time_ns;
        detail->in_mpi_ns = whole_number(in_mpi_ns);
    } else {
        weigh_alike(profile, detail);
    }
}

const Cell *weigh_copy(const Cell *cell, Cell *room) {
    double time = cell->time_weight, compute = cell->compute_weight;
    *room = *cell;
    room->time_ns = whole_number(time * (double)cell->time_ns);
    room->wait_ns = whole_number(time * (double)cell->wait_ns);
    room->synchronised_ns = whole_number(time * (double)cell->synchronised_ns);
    room->compute_ns = whole_number(compute * (double)cell->compute_ns);
    room->compute_squares *= compute * compute;
    return room;
}
