/* The layout of the banner, and the sums behind the tables of regions and the call tree. */
#include "check.h"
#include "report/views/banner/banner.h"
#include "report/views/banner/page.h"
#include "simulator.h"

#include <fenv.h>
#include <math.h>

static Random dice;

/* Returns the number of lines. */
static size_t check_lines(char *text) {
    size_t count = 0;
    for (char *line; (line = strsep(&text, "\n")); count++) {
        if (text_width(line) > PAGE_WIDTH)
            CHECK_FAIL("too wide: %s", line);
        for (const char *byte = line; *byte; byte++)
            CHECK((unsigned char)*byte >= ' ');
    }
    return count;
}

static const char *awkward_name(Profile *profile) {
    static const char *const pieces[] = {"a", "long_name", " ",    "\n", "\x1b[2J", "\xff",
                                         "é", "気象",      "%s%n", "/",  "rank ",   "1 ("};
    const char *name = "n";
    for (uint64_t left = random_below(&dice, 120); left; left--)
        name = profile_format(profile, "%s%s", name,
                              pieces[random_below(&dice, sizeof pieces / sizeof *pieces)]);
    return name;
}

static void enter(Simulation *job, int32_t rank, Id region, uint64_t entries, double each_ns) {
    uint64_t each = (uint64_t)each_ns;
    *VEC_ADD(job->ranks[rank].detail.regions) =
        (RegionTotals){region,
                       1,
                       .entries = entries,
                       .time_ns = entries * each,
                       .shortest_ns = each,
                       .longest_ns = each,
                       .time_squares = (double)entries * each_ns * each_ns};
}

static void any_names_fit_the_page(void) {
    Simulation *job = simulate(8);
    Profile *profile = job->profile;
    Id region = NO_ID;
    job->sample_ns = 1e11;
    for (uint32_t line = 2; line < 22; line++) {
        Id path =
            call_site(job, awkward_name(profile), KIND_REDUCTION, awkward_name(profile), line);
        region = profile_region(profile, region, awkward_name(profile));
        compute(job, (int32_t)random_below(&dice, 2), 1e8 * (double)random_below(&dice, 100000));
        char *name = format_text("%s;%s", awkward_name(profile), awkward_name(profile));
        spend(job, 0, routine(job, name, line % ACTIVITY_COUNT),
              1e9 * (double)random_below(&dice, 10000));
        free(name);
        enter(job, 0, region, random_next(&dice) >> 32, MILLISECONDS);
        collective(job, 8, path, random_next(&dice) >> (line + 10), MILLISECONDS);
        *VEC_ADD(job->ranks[1].detail.long_calls) = (LongCall){0, line, path, NO_ID, 1};
        take_readings(job);
    }
    VEC_EACH (symbol, profile->symbols)
        symbol->file = awkward_name(profile);
    VEC_EACH (rank, profile->ranks)
        rank->command = rank->cpus = awkward_name(profile);
    profile->nodes.items[0] = profile->comms.items[0].name = awkward_name(profile);
    profile->location = profile->mpi_library = awkward_name(profile);
    *VEC_ADD(profile->settings) = awkward_name(profile);
    profile_note(profile, awkward_name(profile));
    Summary *summary = finish(job);
    char *banner = printed(summary, banner_print), *full = printed(summary, banner_print_full);
    CHECK(check_lines(banner) < check_lines(full));
    free(banner);
    free(full);
    discard(job, summary);
}

static void a_run_with_nothing_in_it_divides_by_nothing(void) {
    Simulation *job = simulate(1);
    profile_region(job->profile, NO_ID, "never entered");
    feclearexcept(FE_ALL_EXCEPT);
    Summary *summary = finish(job);
    char *full = printed(summary, banner_print_full);
    CHECK(!fetestexcept(FE_DIVBYZERO | FE_INVALID));
    CHECK(!strstr(full, "nan") && !strstr(full, "never entered"));
    free(full);
    discard(job, summary);
}

static void what_limits_a_profile_is_said(void) {
    Simulation *job = simulate(2);
    Profile *profile = job->profile;
    Id barrier = profile_leaf(profile, "MPI_Barrier", KIND_BARRIER, 0);
    collective(job, 2, profile_path(profile, barrier, NO_ID, PATH_OVERFLOW), 0, 1e9);
    profile->flags = IMAGE_SYNCHRONISED;
    profile->ranks.items[1].paused_ns = 500000000;
    profile->ranks.items[1].state = RANK_ABORTED;
    Summary *summary = finish(job);
    char *banner = printed(summary, banner_print);
    CHECK_CONTAINS(banner, "PARTIAL");
    CHECK_CONTAINS(banner, "MPIPROF_SYNC was on");
    CHECK_CONTAINS(banner, "2 calls came past the cap on memory");
    CHECK_CONTAINS(banner, "500 ms on rank 1");
    free(banner);
    discard(job, summary);
}

/* The figures that follow a label, to within the chance in sampling. */
static void check_figures(const char *text, const char *label, int count, const double *expected) {
    CHECK_CONTAINS(text, label);
    char *next = strstr(text, label) + strlen(label);
    for (int i = 0; i < count; i++, next++)
        if (fabs(strtod(next, &next) - expected[i]) > 0.3)
            CHECK_FAIL("figure %d after %s is not %g:\n%s", i, label, expected[i], text);
}

/* Eight large routines, and a small one that makes rank 0 wait for a tenth of its run. */
static void routines_have_their_libraries_and_their_waiting(void) {
    Simulation *job = simulate(2);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40);
    Id ask = call_site(job, "MPI_Comm_size", KIND_LOCAL, "step", 41);
    job->sample_ns = MILLISECONDS / 100;
    for (int step = 0; step < 50; step++) {
        for (int32_t rank = 0; rank < 2; rank++) {
            for (int i = 0; i < 7; i++)
                spend(job, rank, routine(job, brief("large%d", i).text, ACTIVITY_COMPUTE),
                      10 * MILLISECONDS);
            spend(job, rank, routine(job, "solver", ACTIVITY_COMPUTE), 5 * MILLISECONDS);
            spend(job, rank, routine(job, "solver;libblas.so.3", ACTIVITY_COMPUTE),
                  15 * MILLISECONDS);
            call(job, rank, ask, 0, 0, 20);
        }
        spend(job, 1, routine(job, "clouds", ACTIVITY_COMPUTE), 10 * MILLISECONDS);
        collective(job, 2, barrier, 0, MICROSECONDS);
    }
    Summary *summary = finish(job);
    char *banner = printed(summary, banner_print), *full = printed(summary, banner_print_full);
    check_figures(banner, "samples:", 1, (double[]){80});
    check_figures(banner, "in model,", 1, (double[]){15});
    check_figures(banner, "\nsolver", 3, (double[]){20, 20, 20});
    check_figures(banner, "\nclouds", 5, (double[]){5, 0, 10, 1, 5});
    CHECK_CONTAINS(banner, "-  75% in libblas.so.3\n");
    CHECK(!strstr(banner, "MPI_Comm_size") && strstr(full, "MPI_Comm_size"));
    CHECK(check_lines(banner) < 35);
    free(banner);
    free(full);
    discard(job, summary);
}

static void ages_that_differ_are_said(void) {
    Simulation *job = simulate(2);
    compute(job, 0, 9e9);
    compute(job, 1, 4e9);
    job->profile->ranks.items[0].state = RANK_ABORTED;
    job->profile->ranks.items[1].state = RANK_RUNNING;
    Summary *summary = cut_short(job);
    char *full = printed(summary, banner_print_full);
    CHECK_CONTAINS(full, "ages differ: the figures of rank 1 cover 4.00 s");
    CHECK(!strstr(full, "efficiency") && !strstr(full, "nan"));
    free(full);
    discard(job, summary);
}

/* step { solve { halo }, halo { halo } }, of which rank 1 never enters solve. */
static void regions_add_up(void) {
    Simulation *job = simulate(2);
    Profile *profile = job->profile;
    Id step = profile_region(profile, NO_ID, "step"),
       solve = profile_region(profile, step, "solve");
    Id solve_halo = profile_region(profile, solve, "halo");
    Id halo = profile_region(profile, step, "halo"), again = profile_region(profile, halo, "halo");
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int32_t rank = 0; rank < 2; rank++) {
        compute(job, rank, 4000);
        enter(job, rank, step, 10, rank ? 100 : 300);
        enter(job, rank, halo, 10, 50);
        enter(job, rank, again, 5, 20);
        job->ranks[rank].region = again;
    }
    enter(job, 0, solve, 2, 100);
    enter(job, 0, solve_halo, 2, 30);
    collective(job, 2, sum, 16, 40);
    job->ranks[0].region = job->ranks[1].region = NO_ID;
    Summary *summary = finish(job);

    const RegionRow *rows = summary->regions.tree.items;
    Id order[] = {step, halo, again, solve, solve_halo};
    for (size_t i = 0; i < 5; i++)
        CHECK_EQUAL(rows[i].region, order[i]);
    CHECK_EQUAL(rows[0].inclusive.sum, 4000);
    CHECK_EQUAL(rows[0].exclusive.sum, 4000 - 1000 - 200);
    CHECK_EQUAL(rows[0].inclusive.least_rank, 1);
    CHECK_EQUAL(spread_excess(&rows[0].inclusive), 1000);
    const RegionTotals *totals = &rows[0].totals;
    CHECK_EQUAL(lround(deviation_of(totals->entries, totals->time_ns, totals->time_squares)), 100);
    CHECK_EQUAL(rows[0].mpi.bytes_sent, 32);
    CHECK_EQUAL(rows[0].reductions, 2);
    CHECK_EQUAL(rows[3].inclusive.ranks, 1);
    CHECK_EQUAL(rows[3].mpi.calls, 0);

    const RegionRow *halos = &summary->regions.by_name.items[1];
    CHECK_TEXT(profile->regions.items[halos->region].name, "halo");
    CHECK_EQUAL(halos->totals.entries, 32);
    CHECK_EQUAL(halos->inclusive.sum, 1060);
    CHECK_EQUAL(halos->exclusive.sum, 1060);
    CHECK_EQUAL(halos->mpi.time_ns, 80);
    discard(job, summary);
}

/* Timer 0 takes 400 ms of rank 0's second, and 500 of rank 1's. */
static void unbalance_is_a_share_of(unsigned flags, const char *expected) {
    Simulation *job = simulate(2);
    job->profile->flags |= flags;
    Id total = profile_region(job->profile, NO_ID, "0 TOTAL");
    for (int32_t rank = 0; rank < 2; rank++) {
        compute(job, rank, 1000 * MILLISECONDS);
        enter(job, rank, total, 1, (400 + 100 * rank) * MILLISECONDS);
    }
    Summary *summary = finish(job);
    char *json = printed(summary, banner_print_json);
    CHECK_CONTAINS(json, expected);
    free(json);
    discard(job, summary);
}

int main(void) {
    dice = (Random){check_seed()};
    for (int round = 0; round < 20; round++)
        any_names_fit_the_page();
    a_run_with_nothing_in_it_divides_by_nothing();
    what_limits_a_profile_is_said();
    routines_have_their_libraries_and_their_waiting();
    ages_that_differ_are_said();
    regions_add_up();
    unbalance_is_a_share_of(0, "\"unbal_percent\": 5");
    unbalance_is_a_share_of(IMAGE_GSTATS, "\"unbal_percent\": 12.5");
    return EXIT_SUCCESS;
}
