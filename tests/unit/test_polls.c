/* Loops that poll while they work, and loops that only wait, with the samples that a job gives. */
#include "simulator.h"

#include <math.h>

enum { STEPS = 100, SMALL = 8 };

/* What one rank does between its failed polls, over the whole run. */
typedef struct {
    const char *callers; /* of the samples there, as for call_through() */
    double ns;
} Gaps;

static Id poll_path(Simulation *job) {
    return call_through(job, "MPI_Test", KIND_POLL, "step:20;test_halo:30");
}

static void add_gaps(Simulation *job, int32_t rank, Gaps gaps) {
    Id callers = call_through(job, "MPI_Test", KIND_POLL, gaps.callers);
    Id stack = job->profile->paths.items[callers].stack;
    Id path =
        profile_path(job->profile, profile_activity(job->profile, ACTIVITY_COMPUTE), stack, 0);
    uint64_t ns = (uint64_t)gaps.ns;
    *VEC_ADD(job->ranks[rank].detail.samples) =
        (Sample){path,          poll_path(job), NO_ID,
                 .time_ns = ns, .cpu_ns = ns,   .samples = (uint64_t)(gaps.ns / job->sample_ns)};
}

/* The rank polls in vain for so long, and then with success. */
static void poll_for(Simulation *job, int32_t index, double ns, double gap_ns) {
    enum { POLL_NS = 20 };
    SimulatedRank *rank = &job->ranks[index];
    uint64_t polls = (uint64_t)(ns / (gap_ns + POLL_NS));
    double first_ns = rank->now_ns - rank->own.left_ns;
    Cell more = {{poll_path(job), NO_ID, job->world, NO_ID, PARTNER_NONE, SIZE_EMPTY_POLL, 0},
                 .calls = polls,
                 .time_ns = polls * POLL_NS,
                 .compute_ns = (uint64_t)first_ns + polls * (uint64_t)gap_ns,
                 .compute_squares = first_ns * first_ns + (double)polls * gap_ns * gap_ns,
                 .compute_from = NO_ID};
    Cell *failed = NULL;
    VEC_EACH (cell, rank->detail.cells)
        failed = cell->key.size == SIZE_EMPTY_POLL ? cell : failed;
    if (failed)
        cell_add(failed, &more);
    else
        *VEC_ADD(rank->detail.cells) = more;
    rank->totals.mpi_ns += more.time_ns;
    rank->own.left_ns = rank->now_ns += ns;
    call(job, index, poll_path(job), SMALL, 0, POLL_NS);
}

static void work(Simulation *job, int32_t rank, const char *name, double ms) {
    spend(job, rank, routine(job, name, ACTIVITY_COMPUTE), ms * MILLISECONDS);
}

static void sum_up(Simulation *job) {
    collective(job, 2, call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40), SMALL,
               MICROSECONDS);
}

/* Rank 1 sends 20 ms late in each step. Rank 0 polls for that time. */
static Summary *meet_late_sender(Simulation *job, const char *in_gaps, double gap_ns) {
    for (int step = 0; step < STEPS; step++) {
        work(job, 1, "sponge", 20);
        call(job, 1, poll_path(job), SMALL, 0, 20);
        poll_for(job, 0, 20 * MILLISECONDS, gap_ns);
        sum_up(job);
    }
    add_gaps(job, 0, (Gaps){in_gaps, STEPS * 20 * MILLISECONDS * gap_ns / (gap_ns + 20)});
    return finish(job);
}

static void work_between_polls_is_not_waiting(const char *in_gaps) {
    Simulation *job = simulate(2);
    Summary *summary = meet_late_sender(job, in_gaps, 800);
    CHECK_EQUAL(summary->findings.count, 0);
    CHECK((double)summary->total.wait_ns < 0.001 * STEPS * 20 * MILLISECONDS);
    discard(job, summary);
}

static void a_loop_that_only_polls_waits(const char *in_gaps, double gap_ns) {
    Simulation *job = simulate(2);
    Summary *summary = meet_late_sender(job, in_gaps, gap_ns);
    CHECK(fabs((double)summary->total.wait_ns / (STEPS * 20 * MILLISECONDS) - 1) < 0.01);
    CHECK_CONTAINS(summary->findings.items[0].text, "Late sender: sponge");
    discard(job, summary);
}

/* The cell of the failed polls also has the work before each loop. */
static void long_work_before_a_loop_makes_no_work_of_its_timer(void) {
    Simulation *job = simulate(2);
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < 2; rank++)
            work(job, rank, "dynamics", 16);
        work(job, 1, "sponge", 4);
        call(job, 1, poll_path(job), SMALL, 0, 20);
        poll_for(job, 0, 4 * MILLISECONDS, 100);
        sum_up(job);
    }
    add_gaps(job, 0, (Gaps){"step:20;test_halo:29;start_timer:60", STEPS * 3 * MILLISECONDS});
    Summary *summary = finish(job);
    CHECK(fabs((double)summary->total.wait_ns / (STEPS * 4 * MILLISECONDS) - 1) < 0.01);
    CHECK_CONTAINS(summary->findings.items[0].text, "Late sender");
    discard(job, summary);
}

/* Both ranks have 5 ms of the interior in each step. Rank 0 does it as it polls, and then spins. */
static void work_that_others_do_as_they_poll_makes_nobody_late(void) {
    Simulation *job = simulate(2);
    job->sample_ns = MILLISECONDS;
    Id interior = routine(job, "step;interior", ACTIVITY_COMPUTE);
    Id sponge = routine(job, "step;sponge", ACTIVITY_COMPUTE);
    for (int step = 0; step < STEPS; step++) {
        spend(job, 1, interior, 5 * MILLISECONDS);
        spend(job, 1, sponge, 15 * MILLISECONDS);
        call(job, 1, poll_path(job), SMALL, 0, 20);
        poll_for(job, 0, 20 * MILLISECONDS, 20);
    }
    add_gaps(job, 0, (Gaps){"step:19;interior:50", STEPS * 5 * MILLISECONDS});
    VEC_EACH (sample, job->ranks[0].detail.samples)
        sample->path = interior;
    add_gaps(job, 0, (Gaps){"step:20;test_halo:31", STEPS * 5 * MILLISECONDS});
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_CONTAINS(summary->findings.items[0].text, "Late sender: sponge");
    CHECK(fabs(summary->findings.items[0].gain_ns / (STEPS * 7.5 * MILLISECONDS) - 1) < 0.1);
    discard(job, summary);
}

/* Both ranks poll through the same work, of which chance gives rank 1 more samples. It is late for
 * a reason that has none. */
static void chance_in_samples_between_polls_is_no_cause(void) {
    Simulation *job = simulate(2);
    job->profile->flags |= IMAGE_SAMPLED;
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < 2; rank++)
            poll_for(job, rank, 20 * MILLISECONDS, 800);
        compute(job, 1, 10 * MILLISECONDS);
        sum_up(job);
    }
    add_gaps(job, 0, (Gaps){"step:19;interior:50", STEPS * 16 * MILLISECONDS});
    add_gaps(job, 1, (Gaps){"step:19;interior:50", STEPS * 23 * MILLISECONDS});
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_EQUAL(summary->findings.items[0].code, NO_ID);
    discard(job, summary);
}

int main(void) {
    work_between_polls_is_not_waiting("step:19;interior:50");
    work_between_polls_is_not_waiting("step:19;interior:50;libm.so.6:7");
    work_between_polls_is_not_waiting("step:20;test_halo:29;interior:50");
    a_loop_that_only_polls_waits("step:21", 20);
    a_loop_that_only_polls_waits("step:20;test_halo:31", 20);
    a_loop_that_only_polls_waits("step:20;test_halo:29;start_timer:60", 200);
    a_loop_that_only_polls_waits("step:21;give_way:70;libc.so.6:8", 800);
    long_work_before_a_loop_makes_no_work_of_its_timer();
    work_that_others_do_as_they_poll_makes_nobody_late();
    chance_in_samples_between_polls_is_no_cause();
    return EXIT_SUCCESS;
}
