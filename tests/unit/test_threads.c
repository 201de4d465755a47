/* A rank's time from those of its threads, on simulated programs: docs/waiting.md#threads. */
#include "report/analysis/query/query.h"
#include "simulator.h"

#include <math.h>

enum { STEPS = 200, SMALL = 8 };
static const double WORK_NS = 10 * MILLISECONDS;

static Random dice;
static uint32_t team;
static double delay_ns; /* of rank 1, in each step */

typedef void Step(Simulation *job, int step);

#define CHECK_NEAR(actual, expected, slack)                                                        \
    (fabs((actual) - (expected)) <= (slack)                                                        \
         ? (void)0                                                                                 \
         : CHECK_FAIL("%s is %g, not %g, with %u threads", #actual, (double)(actual),              \
                      (double)(expected), team))

static void work_unevenly(Simulation *job) {
    compute(job, 0, WORK_NS);
    compute(job, 1, WORK_NS + delay_ns);
}

static void all_switch_to(Simulation *job, uint32_t thread, const double *from_ns) {
    for (int32_t rank = 0; rank < 2; rank++)
        switch_thread(job, rank, thread, from_ns ? from_ns[rank] : job->ranks[rank].now_ns);
}

static void all_join(Simulation *job) {
    join_threads(job, 0);
    join_threads(job, 1);
}

static void alone(Simulation *job, int step) {
    (void)step;
    work_unevenly(job);
    collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10), 0, MICROSECONDS);
}

static void others_ask_for_their_rank(Simulation *job, int step) {
    for (uint32_t thread = 1; thread < team; thread++) {
        all_switch_to(job, thread, NULL);
        for (int32_t rank = 0; rank < 2; rank++)
            call(job, rank, call_site(job, "MPI_Comm_rank", KIND_LOCAL, "ask", 20), 0, 0, 20);
    }
    all_join(job);
    alone(job, step);
}

static void another_listens(Simulation *job, int step) {
    double began_ns[] = {job->ranks[0].now_ns, job->ranks[1].now_ns};
    alone(job, step);
    double ended_ns = job->ranks[0].now_ns;
    all_switch_to(job, 1, began_ns);
    for (int32_t rank = 0; rank < 2; rank++)
        call(job, rank, call_site(job, "MPI_Recv", KIND_RECEIVE, "listen", 30), SMALL, ended_ns, 0);
    all_join(job);
}

static void another_listens_once_set_up(Simulation *job, int step) {
    (step < STEPS / 4 ? alone : another_listens)(job, step);
}

/* One poll stands for those of a step. */
static void another_polls(Simulation *job, int step) {
    double began_ns[] = {job->ranks[0].now_ns, job->ranks[1].now_ns};
    alone(job, step);
    double half_ns = (job->ranks[0].now_ns - began_ns[0]) / 2;
    all_switch_to(job, 1, began_ns);
    Id poll = call_site(job, "MPI_Iprobe", KIND_POLL, "progress", 35);
    for (int32_t rank = 0; rank < 2; rank++) {
        compute(job, rank, half_ns);
        call(job, rank, poll, 0, 0, half_ns);
        RankDetail *detail = &job->ranks[rank].detail;
        VEC_EACH (cell, detail->cells)
            cell->key.size = cell->key.path == poll ? SIZE_EMPTY_POLL : cell->key.size;
    }
    all_join(job);
}

static void exchange_side_by_side(Simulation *job, bool at_one_site) {
    double began_ns[] = {job->ranks[0].now_ns, job->ranks[1].now_ns};
    for (uint32_t thread = 0; thread < team; thread++) {
        all_switch_to(job, thread, began_ns);
        work_unevenly(job);
        uint32_t line = 40 + (at_one_site ? 0 : thread);
        exchange(job, call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", line), SMALL,
                 MICROSECONDS);
    }
    all_join(job);
}

static void same_call_side_by_side(Simulation *job, int step) {
    (void)step;
    exchange_side_by_side(job, true);
}

static void different_calls_side_by_side(Simulation *job, int step) {
    (void)step;
    exchange_side_by_side(job, false);
}

static void collectives_in_turn(Simulation *job, int step) {
    all_switch_to(job, (uint32_t)step % team, NULL);
    alone(job, step);
    all_join(job);
}

static void serialized_exchanges_in_turn(Simulation *job, int step) {
    job->profile->flags |= IMAGE_SERIALIZED;
    all_switch_to(job, (uint32_t)step % team, NULL);
    work_unevenly(job);
    exchange(job, call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 40), SMALL, MICROSECONDS);
    all_join(job);
}

/* However the threads share it out, rank 0 is held up by the delay once in each step. */
static void judged_as_one_thread(Step *take_step) {
    Simulation *job = simulate(2);
    for (int step = 0; step < STEPS; step++)
        take_step(job, step);
    Summary *summary = finish(job);
    double run_ns = (double)summary->run.most, held = STEPS * delay_ns / run_ns;
    CHECK_NEAR((double)summary->ranks.items[0].mpi_ns / run_ns, held, 0.01);
    CHECK_NEAR((double)summary->ranks.items[0].wait_ns / run_ns, held, 0.02);
    CHECK_NEAR((double)summary->ranks.items[1].mpi_ns / run_ns, 0, 0.01);
    CHECK_NEAR(summary->efficiency.parallel, 1 - held / 2, 0.02);
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_CONTAINS(summary->findings.items[0].text, "rank 1 ");
    discard(job, summary);
}

static double share_of(const Summary *summary, const char *name) {
    VEC_EACH (row, summary->routines.rows)
        if (!strcmp(row->site->routine, name))
            return row->sum.time.sum / summary->run.sum;
    return 0;
}

/* What thread 0 and the others do in the parallel part of a step: three quarters of it. */
typedef struct {
    const char *routine;
    Activity activity;
} Doing;

static Summary *run_team(Simulation *job, Doing first, Doing others) {
    Id serial = routine(job, "output", ACTIVITY_COMPUTE);
    Id parallel[] = {routine(job, first.routine, first.activity),
                     routine(job, others.routine, others.activity)};
    Id spinning = routine(job, "libgomp.so", ACTIVITY_COMPUTE),
       asleep = routine(job, "pool", ACTIVITY_BLOCKED);
    /* A runtime's threads do not come from main. */
    Profile *profile = job->profile;
    Id frame = profile->stacks.items[profile->paths.items[spinning].stack].frame;
    spinning = profile_path(profile, profile_activity(profile, ACTIVITY_COMPUTE),
                            profile_stack(profile, NO_ID, frame), 0);
    job->sample_ns = MILLISECONDS;
    for (int step = 0; step < STEPS; step++) {
        double began_ns = job->ranks[0].now_ns;
        for (uint32_t thread = 0; thread < team; thread++) {
            switch_thread(job, 0, thread, began_ns);
            spend(job, 0, thread ? spinning : serial, WORK_NS);
            spend(job, 0, parallel[thread > 0], 3 * WORK_NS);
        }
        switch_thread(job, 0, team, began_ns);
        spend(job, 0, asleep, 4 * WORK_NS);
        join_threads(job, 0);
    }
    return finish(job);
}

static void a_routine_takes_its_ranks_time_once(Doing first, Doing others) {
    Simulation *job = simulate(1);
    Summary *summary = run_team(job, first, others);
    CHECK_NEAR(share_of(summary, "output"), 0.25, 0.02);
    CHECK_NEAR(share_of(summary, "physics"), 0.75, 0.02);
    CHECK_NEAR(share_of(summary, "pool"), 0, 0);

    Query *threads = query_new(job->profile, OF_SAMPLES, &(Key){KEY_THREAD}, 1);
    CHECK(query_run(&threads, 1));
    CHECK_EQUAL(threads->rows.count, team);
    CHECK_NEAR((double)threads->time_ns / summary->run.sum, team, 0.02 * team);
    query_free(threads);
    discard(job, summary);
}

/* The first thread sleeps in pthread_join meanwhile, which must not count on top of the waiting.
 * On rank 0 the other is nearly always in MPI, and yet no listener. */
static void a_thread_takes_over(void) {
    Simulation *job = simulate(2);
    Id joining = routine(job, "join", ACTIVITY_BLOCKED);
    job->sample_ns = MILLISECONDS;
    for (int step = 0; step < STEPS; step++) {
        compute(job, 0, WORK_NS);
        collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10), 0, 0);
    }
    double began_ns = job->ranks[0].now_ns, long_ns = 4 * STEPS * WORK_NS;
    all_switch_to(job, 1, NULL);
    compute(job, 1, long_ns);
    collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "output", 50), 0, MICROSECONDS);
    for (int32_t rank = 0; rank < 2; rank++) {
        switch_thread(job, rank, 0, began_ns);
        spend(job, rank, joining, long_ns);
    }
    Summary *summary = finish(job);
    double run_ns = (double)summary->run.most;
    CHECK_NEAR((double)summary->ranks.items[0].mpi_ns / run_ns, 0.8, 0.01);
    CHECK(share_of(summary, "join") + (double)summary->total.time_ns / summary->run.sum < 1.001);
    discard(job, summary);
}

int main(void) {
    dice = (Random){check_seed()};
    a_thread_takes_over();
    Step *const steps[] = {alone,
                           others_ask_for_their_rank,
                           another_listens,
                           another_listens_once_set_up,
                           another_polls,
                           same_call_side_by_side,
                           different_calls_side_by_side,
                           collectives_in_turn,
                           serialized_exchanges_in_turn};
    for (int round = 0; round < 3; round++) {
        team = 2 + (uint32_t)random_below(&dice, 7);
        delay_ns = (double)(3 + random_below(&dice, 20)) * MILLISECONDS;
        for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
            judged_as_one_thread(steps[i]);
        Doing physics = {"physics", ACTIVITY_COMPUTE},
              blas = {"physics;libblas.so", ACTIVITY_COMPUTE};
        a_routine_takes_its_ranks_time_once(physics, physics);
        a_routine_takes_its_ranks_time_once(blas, blas);
        a_routine_takes_its_ranks_time_once((Doing){"join", ACTIVITY_BLOCKED}, physics);
        a_routine_takes_its_ranks_time_once(physics, (Doing){"physics", ACTIVITY_IDLE});
    }
    return EXIT_SUCCESS;
}
