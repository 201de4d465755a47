/* Each finding's gain against the true one: the simulator plays a program, and then its fixed form.
 * With FIGURES=1 in the environment it prints both. */
#include "report/views/banner/banner.h"
#include "simulator.h"

#include <math.h>

enum { STEPS = 200, SMALL = 8, LARGE = 8 << 20 };

typedef struct {
    Simulation *job;
    const char *fixed; /* the cause that is mended, or "" */
    int step;
} Play;

typedef void Step(Play *play);

static bool is_fixed(const Play *play, const char *cause) { return !strcmp(play->fixed, cause); }

static void work(Play *play, int32_t rank, const char *name, double ms) {
    spend(play->job, rank, routine(play->job, name, ACTIVITY_COMPUTE), ms * MILLISECONDS);
}

static void all_work(Play *play, const char *name, double ms) {
    for (int32_t rank = 0; rank < play->job->size; rank++)
        work(play, rank, name, ms);
}

/* One rank does it all, until it is shared out. */
static void uneven(Play *play, int32_t rank, const char *name, double ms) {
    if (is_fixed(play, name))
        all_work(play, name, ms / play->job->size);
    else
        work(play, rank, name, ms);
}

static void barrier(Play *play, uint32_t line) {
    collective(play->job, play->job->size,
               call_site(play->job, "MPI_Barrier", KIND_BARRIER, "step", line), 0, MICROSECONDS);
}

static void straggler(Play *play) {
    uneven(play, 1, "chemistry", 20);
    barrier(play, 10);
}

static void moving_straggler(Play *play) {
    uneven(play, play->step % play->job->size, "chemistry", 20);
    barrier(play, 10);
}

static void late_sender(Play *play) {
    uneven(play, 1, "chemistry", 20);
    exchange(play->job, call_site(play->job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 30), 4096,
             20 * MICROSECONDS);
}

static void serial_root(Play *play) {
    barrier(play, 10);
    uneven(play, 0, "output", 20);
    collective(play->job, play->job->size,
               call_site(play->job, "MPI_Bcast", KIND_COLLECTIVE, "step", 20), SMALL, MICROSECONDS);
}

static void two_phases(Play *play) {
    straggler(play);
    uneven(play, 0, "clouds", 12);
    barrier(play, 20);
}

static void two_on_one_rank(Play *play) {
    uneven(play, 1, "clouds", 12);
    straggler(play);
}

/* With chemistry mended, the ranks wait for clouds. */
static void one_hides_another(Play *play) {
    uneven(play, 2, "clouds", 8);
    straggler(play);
}

/* Each pair of ranks meets on a communicator of its own. */
static void pairs_meet(Play *play) {
    Simulation *job = play->job;
    Id world = job->world, sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "step", 30);
    for (int32_t first = 0; first < job->size; first += 2) {
        Id pair = profile_group(job->profile, &(RankRun){first, 1, 2}, 1);
        double ready_ns = fmax(job->ranks[first].now_ns, job->ranks[first + 1].now_ns);
        job->world = profile_comm(job->profile, pair, NO_ID, 0);
        call(job, first, sum, SMALL, ready_ns, MICROSECONDS);
        call(job, first + 1, sum, SMALL, ready_ns, MICROSECONDS);
    }
    job->world = world;
}

/* Only its partner can take work from rank 3. */
static void ensemble(Play *play) {
    work(play, 2, "lakes", is_fixed(play, "lakes") ? 10 : 0);
    work(play, 3, "lakes", is_fixed(play, "lakes") ? 10 : 20);
    pairs_meet(play);
}

/* The pairs are rows of one grid, so any rank can. */
static void rows_of_a_grid(Play *play) {
    uneven(play, 3, "lakes", 20);
    pairs_meet(play);
    barrier(play, 10);
}

static void slow_node(Play *play) {
    for (int32_t rank = 4; rank < 8 && !is_fixed(play, "Slow node"); rank++)
        work(play, rank, "dynamics", 15);
    barrier(play, 10);
}

static void transpose(Play *play) {
    straggler(play);
    collective(play->job, play->job->size,
               call_site(play->job, "MPI_Alltoall", KIND_COLLECTIVE, "step", 20), LARGE,
               is_fixed(play, "Data transfer") ? MICROSECONDS : 15 * MILLISECONDS);
}

static void tiny_sums(Play *play) {
    Id sum = call_site(play->job, "MPI_Allreduce", KIND_REDUCTION, "step", 20);
    for (int i = 0; i < (is_fixed(play, "tiny messages") ? 1 : 100); i++)
        collective(play->job, play->job->size, sum, SMALL, 50 * MICROSECONDS);
}

static void slowdown(Play *play) {
    all_work(play, "drift", is_fixed(play, "Slowdown") ? 0 : 0.3 * play->step);
    barrier(play, 10);
    take_readings(play->job);
}

static Summary *run(Play *play, int32_t ranks, Step *step) {
    play->job = simulate(ranks);
    play->job->sample_ns = 2 * MILLISECONDS;
    for (play->step = 0; play->step < STEPS; play->step++) {
        all_work(play, "dynamics", 30);
        step(play);
    }
    return finish(play->job);
}

/* The finding that names `cause` must foretell what mending it saves. */
static void check_gain(int32_t ranks, Step *step, const char *cause) {
    Play faulty = {.fixed = ""}, mended = {.fixed = cause};
    Summary *before = run(&faulty, ranks, step), *after = run(&mended, ranks, step);
    double true_ns = (double)before->run.most - (double)after->run.most, told_ns = 0;
    VEC_EACH (finding, before->findings)
        if (!told_ns && strstr(finding->text, cause))
            told_ns = finding->gain_ns;
    if (getenv("FIGURES"))
        printf("%s on %d ranks: %.0f ms, truly %.0f\n", cause, ranks, told_ns / MILLISECONDS,
               true_ns / MILLISECONDS);
    if (!(fabs(told_ns / true_ns - 1) < 0.2))
        CHECK_FAIL("%s on %d ranks: a gain of %g ns, not %g\n%s", cause, ranks, told_ns, true_ns,
                   printed(before, banner_print));
    discard(faulty.job, before);
    discard(mended.job, after);
}

int main(void) {
    for (int32_t ranks = 2; ranks <= 32; ranks *= 4) {
        check_gain(ranks, straggler, "chemistry");
        check_gain(ranks, moving_straggler, "chemistry");
        check_gain(ranks, late_sender, "chemistry");
        check_gain(ranks, serial_root, "output");
        check_gain(ranks, two_phases, "chemistry");
        check_gain(ranks, two_phases, "clouds");
        check_gain(ranks, two_on_one_rank, "chemistry");
        check_gain(ranks, two_on_one_rank, "clouds");
        check_gain(ranks, transpose, "chemistry");
        check_gain(ranks, transpose, "Data transfer");
        check_gain(ranks, tiny_sums, "tiny messages");
        check_gain(ranks, slowdown, "Slowdown");
    }
    for (int32_t ranks = 8; ranks <= 32; ranks *= 4) {
        check_gain(ranks, one_hides_another, "chemistry");
        check_gain(ranks, slow_node, "Slow node");
        check_gain(ranks, ensemble, "lakes");
        check_gain(ranks, rows_of_a_grid, "lakes");
    }
    return EXIT_SUCCESS;
}
