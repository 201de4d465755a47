/* diff and scaling on simulated runs, whose differences are known exactly. */
#include "check.h"
#include "report/views/compare/reports.h"
#include "simulator.h"

enum { STEPS = 50, MOST_RUNS = 3 };

/* Each step has dynamics, which scales, and then chemistry, which has a serial part. */
typedef struct {
    int32_t ranks;
    uint32_t lines_moved;
    const char *chemistry; /* its function's name */
    bool second_reduction;
    bool early_post; /* in the middle of dynamics */
    double extra_ms; /* in chemistry, on the last rank alone */
} Model;

static Random dice;

static void compute_all(Simulation *job, double milliseconds) {
    for (int32_t rank = 0; rank < job->size; rank++)
        compute(job, rank,
                milliseconds * MILLISECONDS * (1 + (double)random_below(&dice, 100) / 1e4));
}

static Simulation *play(Model model) {
    Simulation *job = simulate(model.ranks);
    const char *chemistry = model.chemistry ? model.chemistry : "chemistry";
    uint32_t line = 100 + model.lines_moved;
    Id first = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "dynamics", line);
    Id second = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "dynamics", line + 10);
    Id post = call_site(job, "MPI_Isend", KIND_POST, chemistry, line + 200);
    Id added = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "dynamics", line + 20);
    Id early = call_site(job, "MPI_Irecv", KIND_POST, "dynamics", line - 5);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "output", line + 300);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 480.0 / model.ranks);
        for (int32_t rank = 0; model.early_post && rank < job->size; rank++)
            call(job, rank, early, 0, 0, MICROSECONDS);
        compute_all(job, 160.0 / model.ranks);
        collective(job, job->size, first, 8, 10 * MICROSECONDS);
        compute_all(job, 64.0 / model.ranks);
        collective(job, job->size, second, 8, 10 * MICROSECONDS);
        if (model.second_reduction)
            collective(job, job->size, added, 1 << 20, 9 * MILLISECONDS);
        compute_all(job, 10);
        compute(job, job->size - 1, model.extra_ms * MILLISECONDS);
        for (int32_t rank = 0; rank < job->size; rank++)
            call(job, rank, post, 64, 0, MICROSECONDS);
        collective(job, job->size, barrier, 0, 10 * MICROSECONDS);
    }
    return job;
}

/* The diff of two models or the scaling of three, valid until the next call. */
static const char *compared(const Model *models, size_t count) {
    static char *text;
    size_t length;
    Simulation *jobs[MOST_RUNS];
    Summary *runs[MOST_RUNS] = {0};
    for (size_t i = 0; i < count; i++)
        runs[i] = finish(jobs[i] = play(models[i]));
    Comparison comparison = comparison_new(runs, count);
    free(text);
    FILE *out = open_memstream(&text, &length);
    if (count == 2)
        diff_print(&comparison, 10, false, out);
    else
        scaling_print(&comparison, false, 10, out);
    fclose(out);
    comparison_free(&comparison);
    for (size_t i = 0; i < count; i++)
        discard(jobs[i], runs[i]);
    return text;
}

#define DIFF(...) compared((Model[]){__VA_ARGS__}, 2)

static void check_first_site(const char *text, const char *label) {
    CHECK_CONTAINS(text, "\nSites");
    const char *row = strchr(strchr(strstr(text, "\nSites") + 1, '\n') + 1, '\n') + 1;
    CHECK_CONTAINS(row, label);
    if (strstr(row, label) > strchr(row, '\n'))
        CHECK_FAIL("%s is not first:\n%s", label, text);
}

static void test_noise_and_a_rebuild_weigh_nothing(void) {
    CHECK_CONTAINS(DIFF({.ranks = 16}, {.ranks = 16}), "No change of weight");
    /* The first reduction moves to the line that the second had. */
    CHECK_CONTAINS(
        DIFF({.ranks = 16}, {.ranks = 16, .lines_moved = 10, .chemistry = "chemistry.isra.0"}),
        "No change of weight");
}

static void test_one_slow_rank_comes_before_the_waiting_for_it(void) {
    const char *text = DIFF({.ranks = 16}, {.ranks = 16, .lines_moved = 3, .extra_ms = 20});
    check_first_site(text, "MPI_Isend in chemistry (model.F90:303)");
    CHECK_CONTAINS(text, "on the slowest rank (15)");
    CHECK_CONTAINS(text, "MPI_Barrier in output");
}

static void test_an_added_call_is_new(void) {
    const char *text = DIFF({.ranks = 16}, {.ranks = 16, .second_reduction = true});
    check_first_site(text, "MPI_Allreduce in dynamics (model.F90:120)");
    CHECK_CONTAINS(text, "calls per rank: 0 -> 50");
    CHECK_CONTAINS(text, "Changed traffic");

    text = DIFF({.ranks = 16}, {.ranks = 16, .lines_moved = 3, .second_reduction = true});
    check_first_site(text, "MPI_Allreduce in dynamics (all sites)");
    CHECK_CONTAINS(text, "calls per rank: 100 -> 150");
}

static void test_a_call_that_only_divides_compute_weighs_nothing(void) {
    CHECK_CONTAINS(DIFF({.ranks = 16}, {.ranks = 16, .early_post = true}), "No change of weight");
    CHECK_CONTAINS(DIFF({.ranks = 16, .early_post = true}, {.ranks = 16}), "No change of weight");
}

static void test_sites_match_across_rank_counts(void) {
    const char *text = DIFF({.ranks = 8}, {.ranks = 16, .lines_moved = 1});
    check_first_site(text, "MPI_Allreduce in dynamics (model.F90:101)");
    CHECK(!strstr(text, "chemistry") && !strstr(text, "calls per rank"));
}

static void test_the_serial_part_stops_scaling(void) {
    const char *text = compared((Model[]){{.ranks = 4},
                                          {.ranks = 16, .early_post = true},
                                          {.ranks = 64, .early_post = true}},
                                3);
    check_first_site(text, "MPI_Isend in chemistry");
    CHECK(!strstr(text, "dynamics"));
    CHECK_CONTAINS(text, " 8.8"); /* the speed-up is (176 + 10) / (11 + 10) */
}

int main(void) {
    dice = (Random){check_seed()};
    test_noise_and_a_rebuild_weigh_nothing();
    test_one_slow_rank_comes_before_the_waiting_for_it();
    test_an_added_call_is_new();
    test_a_call_that_only_divides_compute_weighs_nothing();
    test_sites_match_across_rank_counts();
    test_the_serial_part_stops_scaling();
    return 0;
}
