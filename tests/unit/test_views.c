/* The exports, the IPM reader and the page's sums, on random profiles. */
#include "random_profile.h"
#include "report/formats/open.h"
#include "report/model/scan.h"
#include "report/views/compare/reports.h"
#include "report/views/exports/exports.h"
#include "report/views/html/breakdown.h"
#include "report/views/html/html.h"
#include "report/views/print/regions.h"
#include "simulator.h"

#include <sys/mman.h>
#include <unistd.h>

enum { TRIALS = 40 };

static void add_cells(void *total, RankDetail *detail) {
    VEC_EACH (cell, detail->cells)
        cell_add(total, cell);
}

static Cell total_of(Profile *profile) {
    Cell total = {0};
    CHECK(profile_scan(profile, add_cells, &total));
    return total;
}

static void test_folded_stacks_hold_every_call(Random *random) {
    Profile *profile = random_profile(random, 24);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    CHECK(export_folded(profile, OF_CALLS, WEIGHT_CALLS, out));
    fclose(out);
    uint64_t calls = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
        calls += strtoull(strrchr(line, ' '), NULL, 10);
    CHECK_EQUAL(calls, total_of(profile).calls);
    free(text);
    profile_free(profile);
}

static void test_ipm_export_reads_back(Random *random) {
    Profile *written = random_profile(random, 24), *read = profile_new();
    for (Id id = 0; id < written->leaves.count; id++)
        written->leaves.items[id].name = profile_format(written, "MPI_F%u", id);
    written->absent = random_below(random, 2) ? ABSENT_SIZES : 0;
    FILE *out = fdopen(memfd_create("log", 0), "w");
    CHECK(export_ipm(written, out));
    fflush(out);
    size_t present = 0;
    VEC_EACH (rank, written->ranks)
        present += rank->state != RANK_MISSING;
    CHECK_EQUAL(profile_open(read, profile_format(read, "/proc/self/fd/%d", fileno(out))),
                present > 0);
    for (size_t i = 0; present && i < written->ranks.count; i++) {
        const Rank *before = &written->ranks.items[i], *after = &read->ranks.items[i];
        CHECK_EQUAL(after->state == RANK_MISSING, before->state == RANK_MISSING);
        if (after->state == RANK_MISSING)
            continue;
        CHECK_EQUAL(after->wall_ns, before->wall_ns);
        size_t kept = strlen(after->command); /* the reader drops spaces at the end */
        CHECK(!strncmp(after->command, before->command, kept));
        CHECK_EQUAL(strspn(before->command + kept, " "), strlen(before->command + kept));
    }
    if (present)
        CHECK_EQUAL(total_of(read).calls, total_of(written).calls);
    fclose(out);
    profile_free(read);
    profile_free(written);
}

/* However large the numbers, and whatever the names. The sanitizers check the rest. */
static void test_names_never_end_the_data(Random *random) {
    Profile *profile = random_profile(random, 64);
    char *page;
    size_t length;
    FILE *out = open_memstream(&page, &length);
    CHECK(html_write(profile, out));
    fclose(out);
    const char *data = strstr(page, "application/json\">{");
    CHECK(data);
    CHECK(!strncmp(strchr(data, '<') - 1, "}</script>\n<script type=\"module\">", 33));
    free(page);
    profile_free(profile);
}

static void test_a_profile_does_not_differ_from_itself(Random *random) {
    Profile *profile = random_profile(random, 48);
    Comparison comparison;
    CHECK(!comparison_make(&comparison, (Profile *[]){profile, profile}, 2, false));
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    diff_print(&comparison, SIZE_MAX, false, out);
    fclose(out);
    CHECK_CONTAINS(text, "No change of weight");
    CHECK(!strstr(text, "Changed traffic"));
    free(text);
    comparison_free(&comparison);
    profile_free(profile);
}

static void test_grouping_keeps_each_block(Random *random) {
    enum { SIDE = 64, SITES = 3 };
    uint64_t times[SITES][SIDE][SIDE] = {0};
    Breakdown breakdown = {.limit = SITES + random_below(random, 500)};
    for (int i = 0; i < 1000; i++) {
        BreakdownKey key = {random_below(random, SITES), random_below(random, SIDE),
                            random_below(random, SIDE)};
        Cell cell = {.time_ns = 1 + random_below(random, 1000)};
        times[key.site][key.row][key.column] += cell.time_ns;
        breakdown_add(&breakdown, key, &cell);
    }
    CHECK(breakdown.tally.sums.count <= breakdown.limit);
    for (Id i = 0; i < SITES * SIDE * SIDE; i++) {
        Id site = i / SIDE / SIDE, row = i / SIDE % SIDE, column = i % SIDE;
        BreakdownKey block = {site, row >> breakdown.shift, column >> breakdown.shift};
        if (times[site][row][column])
            tally_keyed(&breakdown.tally, &block, sizeof block)->time_ns -=
                times[site][row][column];
    }
    VEC_EACH (own, breakdown.tally.sums)
        CHECK_EQUAL(own->sum.time_ns, 0);
    breakdown_free(&breakdown);
}

static void test_light_entries_are_summed(void) {
    Breakdown breakdown = {0};
    for (Id row = 0; row < 100; row++)
        breakdown_add(&breakdown, (BreakdownKey){7, row, 0}, &(Cell){.time_ns = row + 1});
    breakdown_keep_heaviest(&breakdown, 2);
    CHECK_EQUAL(breakdown.tally.sums.count, 3);
    const RankSum *sums = breakdown.tally.sums.items;
    CHECK_EQUAL(breakdown_key(&breakdown, &sums[0]).row, 99);
    CHECK_EQUAL(breakdown_key(&breakdown, &sums[2]).row, NO_ID);
    CHECK_EQUAL(sums[2].sum.time_ns, 98 * 99 / 2);
    breakdown_free(&breakdown);
}

static void test_overlapping_timers_leave_the_thread(void) {
    Simulation *job = simulate(1);
    const char *names[] = {"outer", "inner", "astride"};
    const uint64_t starts[] = {1000, 1000, 4000}, times[] = {4000, 2000, 4500};
    for (int i = 0; i < 3; i++)
        *VEC_ADD(job->ranks[0].detail.events) =
            (Event){.at_ns = starts[i],
                    .time_ns = times[i],
                    .path = NO_ID,
                    .region = profile_region(job->profile, NO_ID, names[i])};
    Summary *summary = finish(job);
    char *text;
    size_t length;
    uint64_t dropped;
    FILE *out = open_memstream(&text, &length);
    CHECK(export_perfetto(job->profile, out, &dropped));
    fclose(out);
    CHECK_CONTAINS(text, "\"X\",\"pid\":1,\"tid\":1,\"name\":\"inner\",\"ts\":1,\"dur\":2,");
    CHECK_CONTAINS(text, "\"b\",\"pid\":1,\"tid\":1,\"name\":\"astride\",\"ts\":4,");
    CHECK_CONTAINS(text, "\"e\",\"pid\":1,\"tid\":1,\"name\":\"astride\",\"ts\":8.5,");
    free(text);
    discard(job, summary);
}

/* In a run of 1 s, four threads share the dynamics, and one of four does all of the physics. */
static void test_a_region_takes_its_ranks_time_once(void) {
    Simulation *job = simulate(1);
    const RegionTotals totals[] = {
        {profile_region(job->profile, NO_ID, "old"), 0, .entries = 4, .time_ns = 3000000000},
        {profile_region(job->profile, NO_ID, "dynamics"), 4, .entries = 8, .time_ns = 2400000000,
         .longest_ns = 300000000},
        {profile_region(job->profile, NO_ID, "physics"), 4, .entries = 4, .time_ns = 400000003,
         .longest_ns = 400000000}};
    for (int i = 0; i < 3; i++)
        *VEC_ADD(job->ranks[0].detail.regions) = totals[i];
    compute(job, 0, 1e9);
    Summary *summary = finish(job);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    Grid grid = grid_start(out, FORMAT_TEXT, "<name|run=inclusive_percent|entry=mean_entry_s");
    VEC_EACH (row, summary->regions.tree)
        grid_add_region(&grid, summary, row);
    grid_end(&grid);
    fclose(out);
    CHECK_CONTAINS(
        text, "old       100.0%  750 ms\ndynamics   60.0%  300 ms\nphysics    40.0%  100 ms\n");
    free(text);
    discard(job, summary);
}

/* Against a climb from each cell to its root. */
static void test_nesting_gives_each_ancestor_its_cells(Random *random) {
    enum { ROWS = 40 };
    Id parents[ROWS];
    uint64_t expected[ROWS] = {0};
    for (Id row = 0; row < ROWS; row++)
        parents[row] = (Id)random_below(random, row + 1) - 1;
    Tally tally = {0};
    for (uint64_t i = random_below(random, 30); i--;) {
        Id row = random_below(random, ROWS);
        tally_add(&tally, row, &(Cell){.time_ns = i + 1});
        for (; row != NO_ID; row = parents[row])
            expected[row] += i + 1;
    }
    tally_nest(&tally, parents);
    for (Id row = 0; row < ROWS; row++)
        CHECK_EQUAL(tally_of(&tally, row) ? tally_of(&tally, row)->time_ns : 0, expected[row]);
    tally_free(&tally);
}

static void check_grid(Format format, const char *expected) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    Grid grid = grid_start(out, format, "<name|took=time|share");
    GRID_PUT(&grid, as_indented("a,b", 2, 1), as_whole(UNIT_NS, 1500000001), as_percent(1, 8));
    grid_set(&grid, "name", as_text("c"));
    grid_set(&grid, "not shown", as_count(1));
    grid_set(&grid, "share", as_percent(0, 0));
    grid_end_row(&grid);
    grid_end(&grid);
    fclose(out);
    CHECK_TEXT(text, expected);
    free(text);
}

static void test_one_grid_prints_in_all_formats(void) {
    check_grid(FORMAT_TEXT, "name    took  share\n a,b  1.50 s  12.5%\nc        n/a      -\n");
    check_grid(FORMAT_CSV, "name,took,share\n\"a,b\",1.500000001,12.500\nc,,0.000\n");
    check_grid(FORMAT_JSON, "[\n  {\"name\": \"a,b\", \"took\": 1.500000001, \"share\": 12.500},\n"
                            "  {\"name\": \"c\", \"took\": null, \"share\": 0.000}\n]\n");
}

int main(void) {
    Random random = {check_seed()};
    for (int trial = 0; trial < TRIALS; trial++) {
        test_folded_stacks_hold_every_call(&random);
        test_ipm_export_reads_back(&random);
        test_names_never_end_the_data(&random);
        test_a_profile_does_not_differ_from_itself(&random);
        test_grouping_keeps_each_block(&random);
        test_nesting_gives_each_ancestor_its_cells(&random);
    }
    test_a_region_takes_its_ranks_time_once();
    test_one_grid_prints_in_all_formats();
    test_light_entries_are_summed();
    test_overlapping_timers_leave_the_thread();
    return 0;
}
