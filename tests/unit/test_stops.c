/* Findings rest on call paths: wrappers and MPIPROF_SKIP change only their words. */
#include "report/model/sites.h"
#include "report/views/banner/banner.h"
#include "simulator.h"

#include <math.h>

enum { STEPS = 40, SMALL = 8, FIRST_LINE = 10000 };

static Random dice;

static void work(Simulation *job, int32_t rank, const char *names, double ms) {
    double noise = 1 + 0.02 * (double)random_below(&dice, 1000) / 1000;
    Id path = routine(job, names, ACTIVITY_COMPUTE);
    if (job->sample_ns)
        spend(job, rank, path, noise * ms * MILLISECONDS);
    else
        compute(job, rank, noise * ms * MILLISECONDS);
}

static Id path_in(Simulation *job, const char *function, FunctionKind kind, const char *callers,
                  const char *wrapper) {
    char *all = format_text("%s;%s", callers, wrapper);
    Id path = call_through(job, function, kind, all);
    free(all);
    return path;
}

/* It makes two MPI calls, so it is no thin wrapper. */
static void global_sum(Simulation *job, const char *callers) {
    Id size = path_in(job, "MPI_Comm_size", KIND_LOCAL, callers, "global_sum:900");
    for (int32_t rank = 0; rank < job->size; rank++)
        call(job, rank, size, 0, 0, 50);
    collective(job, job->size,
               path_in(job, "MPI_Allreduce", KIND_REDUCTION, callers, "global_sum:901"), SMALL,
               MICROSECONDS);
    collective(job, job->size,
               path_in(job, "MPI_Bcast", KIND_COLLECTIVE, callers, "global_sum:902"), SMALL,
               MICROSECONDS);
}

static void check_same_findings(const Summary *summary, const char *skipped) {
    setenv("MPIPROF_SKIP", skipped, 1);
    profile_find_sites(summary->profile);
    Summary *other = summary_of(summary->profile);
    CHECK_EQUAL(other->findings.count, summary->findings.count);
    CHECK(other->imbalance_ns == summary->imbalance_ns);
    for (size_t i = 0; i < other->findings.count; i++) {
        const Finding *a = &summary->findings.items[i], *b = &other->findings.items[i];
        CHECK(a->kind == b->kind && a->code == b->code && a->gain_ns == b->gain_ns);
        CHECK_EQUAL(a->ranks.count, b->ranks.count);
        for (size_t at = 0; at < a->ranks.count; at++)
            CHECK_EQUAL(a->ranks.items[at], b->ranks.items[at]);
    }
    summary_free(other);
    unsetenv("MPIPROF_SKIP");
}

static void finish_with_any_sites(Simulation *job, Summary *summary) {
    static const char *const patterns[] = {"global_sum", "global_sum,ocean,ice", "mixing,limiter",
                                           "step,t*", "model.F90"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        check_same_findings(summary, patterns[i]);
    discard(job, summary);
}

static void check_count(const Summary *summary, size_t count) {
    if (summary->findings.count != count)
        CHECK_FAIL("not %zu findings:\n%s", count, printed(summary, banner_print));
}

static Simulation *start(int32_t size, double sample_ms) {
    Simulation *job = simulate(size);
    job->sample_ns = sample_ms * MILLISECONDS;
    return job;
}

/* Both ranks compute equally long in all, so at the wrapper it looks like a straggler that moves.
 */
static void two_causes_behind_one_wrapper(int32_t size, double sample_ms) {
    Simulation *job = start(size, sample_ms);
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < size; rank++) {
            job->ranks[rank].region = profile_region(job->profile, NO_ID, "sea");
            work(job, rank, "step;ocean;mixing", rank == 0 ? 30 : 10);
        }
        global_sum(job, "step:10;ocean:20");
        for (int32_t rank = 0; rank < size; rank++) {
            job->ranks[rank].region = NO_ID;
            work(job, rank, "step;ice;ridging", rank == 1 ? 25 : 10);
        }
        global_sum(job, "step:11;ice:30");
    }
    Summary *summary = finish(job);
    check_count(summary, 2);
    const char *first = summary->findings.items[0].text, *second = summary->findings.items[1].text;
    CHECK_CONTAINS(first,
                   "MPI_Allreduce (model.F90:901, called from model.F90:20); rank 0 arrives");
    CHECK_CONTAINS(first, "in the region sea.");
    CHECK_CONTAINS(second,
                   "MPI_Allreduce (model.F90:901, called from model.F90:30); rank 1 arrives");
    CHECK(!strstr(second, "region"));
    CHECK(!sample_ms || (strstr(first, "mixing") && strstr(second, "ridging")));
    finish_with_any_sites(job, summary);
}

/* Each tracer has a routine of its own, which calls one limiter. That takes longer on a quarter of
 * the ranks. With `has_ice`, rank 0 is late elsewhere too. */
static void one_cause_on_many_paths(int tracers, int32_t size, double sample_ms, bool has_ice) {
    Simulation *job = start(size, sample_ms);
    int steps = 1 + STEPS / tracers;
    for (int step = 0; step < steps; step++) {
        for (int tracer = 0; tracer < tracers; tracer++) {
            char *code = format_text("step;transport;t%d;limiter", tracer);
            char *callers = format_text("step:10;transport:%d;t%d:%d", FIRST_LINE + 2 * tracer,
                                        tracer, FIRST_LINE + 2 * tracer + 1);
            for (int32_t rank = 0; rank < size; rank++)
                work(job, rank, code, 4 * (rank + 1) > 3 * size ? 20 : 10);
            global_sum(job, callers);
            free(code);
            free(callers);
        }
        for (int32_t rank = 0; has_ice && rank < size; rank++)
            work(job, rank, "step;ice;ridging", tracers * (rank == 0 ? 6 : 2));
        global_sum(job, "step:11;ice:30");
    }
    Summary *summary = finish(job);
    check_count(summary, 1 + has_ice);
    const Finding *finding = summary->findings.items;
    int32_t late = (size + 3) / 4;
    CHECK_EQUAL(finding->ranks.count, late);
    CHECK_EQUAL(finding->ranks.items[0], size - late);
    double true_ns = steps * tracers * 10 * MILLISECONDS * (size - late) / size;
    CHECK(fabs(finding->gain_ns / true_ns - 1) < 0.1);
    CHECK_CONTAINS(finding->text, has_ice
                                      ? "MPI_Allreduce (model.F90:901, called from model.F90:10)"
                                      : "MPI_Allreduce (model.F90:901");
    if (sample_ms)
        CHECK_CONTAINS(finding->text, ": limiter");
    else if (tracers == 15)
        CHECK_CONTAINS(finding->text, "x the average compute over the whole run");
    if (has_ice)
        CHECK_CONTAINS(finding[1].text, "called from model.F90:30); rank 0");
    finish_with_any_sites(job, summary);
}

/* With mixing mended, the ranks would wait for the limiter. That lessens the gain. */
static void one_cause_hides_another(void) {
    Simulation *job = start(8, 1);
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < job->size; rank++)
            work(job, rank, "step;ocean", 10);
        work(job, 1, "step;mixing", 20);
        work(job, 2, "step;limiter", 8);
        global_sum(job, "step:10");
    }
    Summary *summary = finish(job);
    CHECK(summary->findings.items[0].gain_ns < 0.7 * summary->findings.items[0].stake_ns);
    finish_with_any_sites(job, summary);
}

/* Each routine calls MPI itself, and none has a thousandth of the run. */
static void one_cause_at_many_sites(void) {
    enum { ROUTINES = 1200 };
    Simulation *job = start(4, 0);
    for (uint32_t line = 0; line < ROUTINES; line++) {
        for (int32_t rank = 0; rank < job->size; rank++)
            work(job, rank, "step", rank == 2 ? 2 : 1);
        collective(job, job->size,
                   call_site(job, "MPI_Barrier", KIND_BARRIER, "step", FIRST_LINE + line), 0,
                   MICROSECONDS);
    }
    Summary *summary = finish(job);
    check_count(summary, 1);
    CHECK_CONTAINS(summary->findings.items[0].text, "most of all at MPI_Barrier");
    CHECK_CONTAINS(summary->findings.items[0].text, "rank 2 arrives last");
    CHECK(fabs(summary->findings.items[0].gain_ns / (0.75 * ROUTINES * MILLISECONDS) - 1) < 0.1);
    discard(job, summary);
}

/* A compiler has copied the call, so that rank 0 makes it from another address of the same line. */
static void one_line_is_one_stop(void) {
    Simulation *job = simulate(2);
    Id paths[] = {call_through(job, "MPI_Barrier", KIND_BARRIER, "step:10;sync:50"),
                  call_through(job, "MPI_Barrier", KIND_BARRIER, "step:11;sync:50"),
                  call_through(job, "MPI_Barrier", KIND_BARRIER, "step:12;sync:50")};
    VEC_EACH (symbol, job->profile->symbols)
        symbol->line -= symbol->line == 11;
    Summary *summary = finish(job);
    CHECK_EQUAL(stop_of_path(summary, paths[0]), stop_of_path(summary, paths[1]));
    CHECK(stop_of_path(summary, paths[0]) != stop_of_path(summary, paths[2]));
    discard(job, summary);
}

int main(void) {
    dice = (Random){check_seed()};
    for (int sample_ms = 0; sample_ms <= 2; sample_ms += 2) {
        two_causes_behind_one_wrapper(2, sample_ms);
        two_causes_behind_one_wrapper(8, sample_ms);
        one_cause_on_many_paths(2, 2, sample_ms, false);
        one_cause_on_many_paths(4, 2, sample_ms, false);
        one_cause_on_many_paths(14, 8, sample_ms, true);
        one_cause_on_many_paths(15, 8, sample_ms, false);
        one_cause_on_many_paths(22, 8, sample_ms, false);
        one_cause_on_many_paths(300, 2, sample_ms, true);
    }
    one_cause_hides_another();
    one_cause_at_many_sites();
    one_line_is_one_stop();
    return EXIT_SUCCESS;
}
