/* diff and scaling on simulated runs, whose differences are known exactly. */
#include "check.h"
#include "report/views/compare/reports.h"
#include "simulator.h"

#include <math.h>

enum { STEPS = 50, MOST_RUNS = 3 };

/* Each step has dynamics, which scales, and then chemistry, which has a serial part. */
typedef struct {
    int32_t ranks;
    uint32_t lines_moved;
    const char *chemistry; /* its function's name */
    bool second_reduction;
    bool early_post;  /* in the middle of dynamics */
    double extra_ms;  /* in chemistry, on the last rank alone */
    double gain;      /* the share of all compute that has been saved */
    double queueing;  /* the share of the time in which a rank has no core */
    double sample_ms; /* between samples, on average; 0 for none */
} Model;

static Random dice;

static double uniform(void) { return (double)(1 + random_below(&dice, 1 << 20)) / (1 << 20); }

/* In the routine that makes the call at `path`. Samples come at random, as a Poisson process. */
static void work(Simulation *job, const Model *model, int32_t rank, Id path, double milliseconds) {
    Profile *profile = job->profile;
    double ns = milliseconds * MILLISECONDS * (1 - model->gain),
           period = model->sample_ms * MILLISECONDS;
    compute(job, rank, ns / (1 - model->queueing));
    if (!period)
        return;
    Sample sample = {.path = profile_path(profile, profile_activity(profile, ACTIVITY_COMPUTE),
                                          profile->paths.items[path].stack, 0),
                     .before = path,
                     .region = NO_ID};
    double left_ns = ns;
    while ((left_ns += period * log(uniform())) > 0)
        sample.samples++;
    sample.cpu_ns = (uint64_t)((double)sample.samples * period);
    sample.time_ns = (uint64_t)((double)sample.cpu_ns / (1 - model->queueing));
    *VEC_ADD(job->ranks[rank].detail.samples) = sample;
}

static void work_all(Simulation *job, const Model *model, Id path, double milliseconds) {
    for (int32_t rank = 0; rank < job->size; rank++)
        work(job, model, rank, path, milliseconds * (1 + uniform() / 100));
}

/* As the recorder does at the end, this makes each rank's samples add up to its measured time. */
static void finish_rank(Simulation *job, const Model *model, int32_t number) {
    SimulatedRank *rank = &job->ranks[number];
    double sampled_ns = 0, compute_ns = rank->now_ns - (double)rank->totals.mpi_ns;
    VEC_EACH (sample, rank->detail.samples)
        sampled_ns += (double)sample->time_ns;
    VEC_EACH (sample, rank->detail.samples) {
        sample->time_ns = (uint64_t)((double)sample->time_ns * ratio(compute_ns, sampled_ns));
        sample->cpu_ns = (uint64_t)((double)sample->time_ns * (1 - model->queueing));
    }
    job->profile->ranks.items[number].runqueue_ns = (uint64_t)(model->queueing * rank->now_ns);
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
        work_all(job, &model, first, 480.0 / model.ranks);
        for (int32_t rank = 0; model.early_post && rank < job->size; rank++)
            call(job, rank, early, 0, 0, MICROSECONDS);
        work_all(job, &model, first, 160.0 / model.ranks);
        collective(job, job->size, first, 8, 10 * MICROSECONDS);
        work_all(job, &model, first, 64.0 / model.ranks);
        collective(job, job->size, second, 8, 10 * MICROSECONDS);
        if (model.second_reduction)
            collective(job, job->size, added, 1 << 20, 9 * MILLISECONDS);
        work_all(job, &model, post, 10);
        work(job, &model, job->size - 1, post, model.extra_ms);
        for (int32_t rank = 0; rank < job->size; rank++)
            call(job, rank, post, 64, 0, MICROSECONDS);
        collective(job, job->size, barrier, 0, 10 * MICROSECONDS);
    }
    for (int32_t rank = 0; rank < job->size; rank++)
        finish_rank(job, &model, rank);
    job->profile->flags |= model.sample_ms ? IMAGE_SAMPLED : 0;
    return job;
}

/* The diff of two models or the scaling of three, valid until the next call. */
static const char *compared(const Model *models, size_t count) {
    static char *text;
    size_t length;
    Simulation *jobs[MOST_RUNS];
    Summary *runs[MOST_RUNS] = {0};
    Profile *profiles[MOST_RUNS] = {0};
    for (size_t i = 0; i < count; i++) {
        runs[i] = finish(jobs[i] = play(models[i]));
        profiles[i] = jobs[i]->profile;
    }
    Comparison comparison;
    CHECK(!comparison_make(&comparison, profiles, count, false));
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

static void check_first(const char *text, const char *list, const char *label) {
    CHECK_CONTAINS(text, list);
    const char *row = strchr(strchr(strstr(text, list) + 1, '\n') + 1, '\n') + 1;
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
    check_first(text, "\nSites", "MPI_Isend in chemistry (model.F90:303)");
    CHECK_CONTAINS(text, "on the slowest rank (15)");
    CHECK_CONTAINS(text, "MPI_Barrier in output");
}

static void test_an_added_call_is_new(void) {
    const char *text = DIFF({.ranks = 16}, {.ranks = 16, .second_reduction = true});
    check_first(text, "\nSites", "MPI_Allreduce in dynamics (model.F90:120)");
    CHECK_CONTAINS(text, "calls per rank: 0 -> 50");
    CHECK_CONTAINS(text, "Changed traffic");

    text = DIFF({.ranks = 16}, {.ranks = 16, .lines_moved = 3, .second_reduction = true});
    check_first(text, "\nSites", "MPI_Allreduce in dynamics (all sites)");
    CHECK_CONTAINS(text, "calls per rank: 100 -> 150");
}

static void test_a_call_that_only_divides_compute_weighs_nothing(void) {
    CHECK_CONTAINS(DIFF({.ranks = 16}, {.ranks = 16, .early_post = true}), "No change of weight");
    CHECK_CONTAINS(DIFF({.ranks = 16, .early_post = true}, {.ranks = 16}), "No change of weight");
}

static void test_sites_match_across_rank_counts(void) {
    const char *text = DIFF({.ranks = 8}, {.ranks = 16, .lines_moved = 1});
    check_first(text, "\nSites", "MPI_Allreduce in dynamics (model.F90:101)");
    CHECK(!strstr(text, "chemistry") && !strstr(text, "calls per rank"));
}

static void test_the_serial_part_stops_scaling(void) {
    const char *text = compared((Model[]){{.ranks = 4},
                                          {.ranks = 16, .early_post = true},
                                          {.ranks = 64, .early_post = true}},
                                3);
    check_first(text, "\nSites", "MPI_Isend in chemistry");
    CHECK(!strstr(text, "dynamics"));
    CHECK_CONTAINS(text, " 8.8"); /* the speed-up is (176 + 10) / (11 + 10) */
}

static void test_a_routine_takes_the_compute_from_its_site(void) {
    const char *text =
        DIFF({.ranks = 16, .sample_ms = 10},
             {.ranks = 16, .sample_ms = 10, .extra_ms = 40, .chemistry = "chemistry.isra.0"});
    check_first(text, "\nRoutines, sampled", "  chemistry\n");
    CHECK_CONTAINS(text, "on the slowest rank (15)");
    check_first(text, "\nSites", "MPI_Barrier in output");
    CHECK(!strstr(text, "MPI_Isend"));
}

/* With 14 to 270 samples for each rank, the routines' times differ by far more than 5%. */
static void test_noise_is_no_change(void) {
    enum { TRIALS = 100 };
    int claims = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Model model = {.ranks = 16, .sample_ms = 10 + 2 * trial};
        claims += strstr(DIFF(model, model), "\nRoutines") != NULL;
    }
    CHECK(claims <= 3);
}

static void test_measured_compute_shows_what_few_samples_cannot(void) {
    const char *text =
        DIFF({.ranks = 16, .sample_ms = 20000}, {.ranks = 16, .sample_ms = 20000, .extra_ms = 20});
    CHECK(!strstr(text, "\nRoutines"));
    check_first(text, "\nStretches", "before MPI_Isend in chemistry");
}

static void test_the_serial_routine_stops_scaling(void) {
    const char *text = compared((Model[]){{.ranks = 4, .sample_ms = 10},
                                          {.ranks = 16, .sample_ms = 10},
                                          {.ranks = 64, .sample_ms = 10}},
                                3);
    check_first(text, "\nRoutines that stop scaling (sampled)", "  chemistry\n");
    CHECK(!strstr(text, "MPI_Isend"));
}

static double figure_after(const char *text, const char *start, int skipped) {
    CHECK_CONTAINS(text, start);
    const char *word = strstr(text, start) + strlen(start);
    for (word += strspn(word, " "); skipped--; word += strspn(word, " ~"))
        word += strcspn(word, " ");
    return strtod(word, NULL);
}

/* A row's estimated split into transfer and waiting may be out by microseconds either way. */
static void check_nothing_grew(const char *rows) {
    for (const char *plus = rows; (plus = strchr(plus + 1, '+'));) {
        const char *before = plus - 1;
        while (*before == ' ')
            before--;
        CHECK(*before != '\n');
        CHECK(!strncmp(strchr(plus, ' '), " us", 3));
    }
}

static void test_queueing_does_not_turn_a_gain_into_a_loss(void) {
    for (int sample_ms = 0; sample_ms <= 1; sample_ms++) {
        const char *text =
            DIFF({.ranks = 16, .sample_ms = sample_ms},
                 {.ranks = 16, .sample_ms = sample_ms, .gain = 0.33, .queueing = 0.545});
        CHECK(fabs(figure_after(text, "run time, estimated", 4) + 33) < 2);
        CHECK(figure_after(text, "  with the queueing", 2) >
              1.45 * figure_after(text, "  with the queueing", 0));
        check_first(text, sample_ms ? "\nRoutines" : "\nSites", " dynamics");
        check_nothing_grew(strstr(text, "(mean per rank)"));
        CHECK_CONTAINS(DIFF({.ranks = 16, .sample_ms = sample_ms, .queueing = 0.4},
                            {.ranks = 16, .sample_ms = sample_ms}),
                       "No change of weight");
    }
    CHECK_CONTAINS(DIFF({.ranks = 16, .queueing = 0.5}, {.ranks = 16, .queueing = 0.5}),
                   "The times are as");
}

static void test_queueing_is_not_a_failure_to_scale(void) {
    const char *text =
        compared((Model[]){{.ranks = 4}, {.ranks = 16}, {.ranks = 64, .queueing = 0.5}}, 3);
    CHECK(fabs(figure_after(text, "\n     64 ", 3) - 8.86) < 0.2);
    CHECK(!strstr(text, "dynamics"));
}

/* One build's profile has names, and the other's has none. */
static void test_stripped_templates_count_for_their_caller(void) {
    Simulation *jobs[2];
    Summary *runs[2];
    for (int is_stripped = 0; is_stripped < 2; is_stripped++) {
        Simulation *job = jobs[is_stripped] = simulate(1);
        spend(job, 0, routine(job, "order;std::sort", ACTIVITY_COMPUTE), 5000 * MILLISECONDS);
        VEC_EACH (module, job->profile->modules)
            module->build_id = profile_text(job->profile, "abcd");
        VEC_EACH (frame, job->profile->frames) {
            frame->into_function = 1;
            frame->symbol_count = !is_stripped;
        }
        runs[is_stripped] = finish(job);
    }
    Comparison comparison;
    CHECK(
        !comparison_make(&comparison, (Profile *[]){jobs[0]->profile, jobs[1]->profile}, 2, false));
    CHECK_EQUAL(comparison.items[BY_ROUTINE].count, 1);
    comparison_free(&comparison);
    for (int i = 0; i < 2; i++)
        discard(jobs[i], runs[i]);
}

int main(void) {
    dice = (Random){check_seed()};
    test_noise_and_a_rebuild_weigh_nothing();
    test_one_slow_rank_comes_before_the_waiting_for_it();
    test_an_added_call_is_new();
    test_a_call_that_only_divides_compute_weighs_nothing();
    test_sites_match_across_rank_counts();
    test_the_serial_part_stops_scaling();
    test_a_routine_takes_the_compute_from_its_site();
    test_stripped_templates_count_for_their_caller();
    test_noise_is_no_change();
    test_measured_compute_shows_what_few_samples_cannot();
    test_the_serial_routine_stops_scaling();
    test_queueing_does_not_turn_a_gain_into_a_loss();
    test_queueing_is_not_a_failure_to_scale();
    return 0;
}
