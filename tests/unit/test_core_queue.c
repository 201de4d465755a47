/* The estimate of waiting for ranks that spin on one core, which a scheduler gives to each in turn.
 * With FIGURES=1 in the environment it prints the estimates beside the truth. */
#include "report/model/waiting.h"
#include "report/views/banner/banner.h"
#include "simulator.h"

#include <math.h>

enum { STEPS = 120, MOST_SHARERS = 8, SMALL = 8 };
static const double SLICE_NS = 3 * MILLISECONDS;

typedef struct {
    int step;
    double work_left_ns; /* 0 in the call */
} Sharer;

typedef struct {
    Simulation *job;
    double base_ns, extra_ns; /* of work in a step; the extra moves from rank to rank */
    Sharer ranks[MOST_SHARERS];
    int32_t arrivals[STEPS];
    double last_arrival_ns[STEPS];
} Core;

static double work_of(Core *core, int32_t rank) {
    double noise = (double)random_below(&core->job->dice, 1000) / 5000;
    return core->base_ns * (1 + noise) +
           (core->ranks[rank].step % core->job->size == rank) * core->extra_ns;
}

/* A rank leaves a call in its first turn after the last one has arrived. */
static void take_turn(Core *core, int32_t rank, double now_ns) {
    Simulation *job = core->job;
    Sharer *own = &core->ranks[rank];
    for (double end_ns = now_ns + SLICE_NS; own->step < STEPS;) {
        if (own->work_left_ns > end_ns - now_ns) {
            own->work_left_ns -= end_ns - now_ns;
            return;
        }
        if (own->work_left_ns) {
            job->ranks[rank].now_ns = now_ns += own->work_left_ns;
            own->work_left_ns = 0;
            core->arrivals[own->step]++;
            core->last_arrival_ns[own->step] = now_ns;
        }
        if (core->arrivals[own->step] < job->size)
            return;
        double ready_ns = core->last_arrival_ns[own->step++];
        call(job, rank, call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40), SMALL,
             ready_ns, now_ns - ready_ns + MICROSECONDS);
        now_ns += MICROSECONDS;
        own->work_left_ns = work_of(core, rank);
    }
}

static Summary *run(Core *core) {
    Simulation *job = core->job;
    for (int32_t rank = 0; rank < job->size; rank++)
        core->ranks[rank].work_left_ns = work_of(core, rank);
    for (int32_t turn = 0, ended = 0; ended < job->size; turn++) {
        int32_t rank = turn % job->size;
        if (core->ranks[rank].step == STEPS)
            continue;
        take_turn(core, rank, turn * SLICE_NS);
        job->profile->ranks.items[rank].involuntary_switches++;
        ended += core->ranks[rank].step == STEPS;
    }
    for (int32_t rank = 0; rank < job->size; rank++)
        job->profile->ranks.items[rank].runqueue_ns =
            (uint64_t)(job->ranks[rank].now_ns * (1 - 1.0 / job->size));
    return finish(job);
}

static void check_estimate(int32_t size, double base_ms, double extra_ms) {
    Core core = {simulate(size), base_ms * MILLISECONDS, .extra_ns = extra_ms * MILLISECONDS};
    Summary *summary = run(&core);
    double true_ns = core.job->waited_ns, told_ns = (double)summary->total.wait_ns;
    double error_ns = waiting_error_ns(summary->profile);
    if (getenv("FIGURES"))
        printf("%d ranks, %g + %g ms: %.0f +/-%.0f ms of %.0f, truly %.0f\n", size, base_ms,
               extra_ms, told_ns / MILLISECONDS, error_ns / MILLISECONDS,
               (double)summary->total.time_ns / MILLISECONDS, true_ns / MILLISECONDS);
    CHECK(told_ns < 1.35 * true_ns);
    CHECK(fabs(told_ns - true_ns) < error_ns);
    char *banner = printed(summary, banner_print);
    CHECK_CONTAINS(banner, "Ranks queued for cores, so waiting and transfer may each be out");
    free(banner);
    discard(core.job, summary);
}

/* A rank that yields while it waits queues for most of that time, and is none the later for it. */
static void check_sleepers(double queued) {
    Simulation *job = simulate(4);
    for (int step = 0; step < STEPS; step++) {
        compute(job, step % 4, 50 * MILLISECONDS);
        collective(job, 4, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0,
                   MICROSECONDS);
    }
    VEC_EACH (rank, job->profile->ranks) {
        rank->runqueue_ns = (uint64_t)(queued * job->ranks[0].now_ns);
        rank->involuntary_switches = rank->runqueue_ns / 5000;
    }
    summary_free(finish(job));
    VEC_EACH (rank, job->profile->ranks)
        rank->user_ns -= rank->work_ns;
    Summary *summary = summary_of(job->profile);
    CHECK(fabs((double)summary->total.wait_ns / job->waited_ns - 1) < 0.01);
    CHECK(!waiting_caveat(job->profile));
    discard(job, summary);
}

/* Four ranks on two cores. The one that works has a core, while those that wait yield to each
 * other. */
static void check_spinning_stragglers(void) {
    Simulation *job = simulate(4);
    job->sample_ns = 2 * MILLISECONDS;
    for (int step = 0; step < STEPS; step++) {
        spend(job, step % 4, routine(job, "convect", ACTIVITY_COMPUTE), 10 * MILLISECONDS);
        collective(job, 4, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0,
                   MICROSECONDS);
    }
    VEC_EACH (rank, job->profile->ranks) {
        rank->runqueue_ns = (uint64_t)(job->ranks[0].now_ns / 2);
        rank->involuntary_switches = rank->runqueue_ns / 5000;
    }
    Summary *summary = finish(job);
    CHECK(fabs((double)summary->total.wait_ns / job->waited_ns - 1) < 0.02);
    CHECK(summary->findings.count && summary->findings.items[0].kind == FINDING_MOVING_IMBALANCE);
    discard(job, summary);
}

int main(void) {
    for (int32_t size = 2; size <= MOST_SHARERS; size *= 2) {
        check_estimate(size, 1, 0);
        check_estimate(size, 2, 4);
        check_estimate(size, 10, 40);
    }
    check_spinning_stragglers();
    check_sleepers(0);
    check_sleepers(0.5);
    return EXIT_SUCCESS;
}
