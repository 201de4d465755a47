/* Over random jobs that are complete, cut short, paused or threaded: parts sum to their whole, no
 * share passes 100%, and the banner, its JSON, tables and the HTML report agree. */
#include "base/text.h"
#include "check.h"
#include "report/analysis/query/query.h"
#include "report/views/banner/banner.h"
#include "report/views/html/html.h"
#include "simulator.h"

#include <ctype.h>
#include <math.h>

typedef enum { CUT_SHORT = 1, PAUSED = 2, THREADED = 4, ALL_TRAITS = 7 } JobTrait;

static Random dice;

static double up_to(double most) { return most * (double)(1 + random_below(&dice, 1000)) / 1000; }

static void check_near(double actual, double expected, double margin, const char *what) {
    if (!(fabs(actual - expected) <= margin))
        CHECK_FAIL("%s is %.17g, not %.17g", what, actual, expected);
}

/* For times, which are weighed in single precision. */
#define CHECK_SAME(actual, expected) check_near(actual, expected, 1000 + 1e-5 * (expected), #actual)

static void pause_all(Simulation *job, double ns) {
    for (int32_t i = 0; i < job->size; i++) {
        SimulatedRank *rank = &job->ranks[i];
        rank->now_ns += ns;
        rank->own.left_ns += ns;
        rank->own.pass_began_ns += ns;
        job->profile->ranks.items[i].paused_ns = rank->totals.paused_ns += (uint64_t)ns;
    }
}

static void work_in_threads(Simulation *job, int32_t rank, Id work) {
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "team", 50);
    double from_ns = job->ranks[rank].now_ns;
    for (uint32_t thread = 0; thread < 3; thread++) {
        switch_thread(job, rank, thread, from_ns);
        spend(job, rank, work, up_to(20 * MILLISECONDS));
        call(job, rank, receive, 64, from_ns + up_to(90 * MILLISECONDS), MICROSECONDS);
    }
    join_threads(job, rank);
}

static void take_step(Simulation *job, unsigned traits) {
    Id work = routine(job, brief("work%d", (int)random_below(&dice, 3)).text, ACTIVITY_COMPUTE);
    for (int32_t rank = 0; rank < job->size; rank++) {
        spend(job, rank, work, up_to(50 * MILLISECONDS));
        if (traits & THREADED)
            work_in_threads(job, rank, work);
        job->ranks[rank].totals.peak_bytes = job->ranks[rank].totals.resident_bytes;
    }
    exchange(job, call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 30), 1 << 16,
             up_to(MILLISECONDS));
    collective(job, job->size, call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40), 8,
               up_to(MILLISECONDS));
    take_readings(job);
    if (traits & PAUSED && !random_below(&dice, 4)) {
        pause_all(job, up_to(2000 * MILLISECONDS));
        take_readings(job);
    }
}

/* Some ranks are left waiting, and the clocks of some were last read well before their end. */
static Summary *kill_job(Simulation *job) {
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "output", 60);
    for (int32_t rank = 0; rank < job->size; rank++) {
        job->profile->ranks.items[rank].state = RANK_STALE;
        if (random_below(&dice, 3))
            call(job, rank, barrier, 0, job->ranks[rank].now_ns + up_to(5000 * MILLISECONDS), 0);
    }
    summary_free(cut_short(job));
    VEC_EACH (rank, job->profile->ranks)
        if (!random_below(&dice, 3))
            rank->wall_ns = (uint64_t)up_to((double)rank->wall_ns);
    return summary_of(job->profile);
}

static Summary *play(Simulation *job, unsigned traits) {
    Id region = profile_region(job->profile, NO_ID, "steps");
    for (int32_t rank = 0; rank < job->size; rank++)
        job->ranks[rank].region = region;
    for (uint64_t left = 2 + random_below(&dice, 30); left; left--)
        take_step(job, traits);
    for (SimulatedRank *rank = job->ranks; rank < job->ranks + job->size; rank++)
        *VEC_ADD(rank->detail.regions) = (RegionTotals){
            region, 1, .entries = 1, .time_ns = (uint64_t)rank->now_ns - rank->totals.paused_ns};
    return traits & CUT_SHORT ? kill_job(job) : finish(job);
}

static void parts_sum_to_their_whole(const Summary *summary) {
    double mpi_ns = 0, wait_ns = 0, by_site_ns = 0;
    VEC_EACH (rank, summary->ranks) {
        CHECK_SAME((double)(rank->compute_ns + rank->wait_ns + rank->transfer_ns),
                   (double)rank->run_ns);
        CHECK_SAME((double)(rank->wait_ns + rank->transfer_ns), (double)rank->mpi_ns);
        mpi_ns += (double)rank->mpi_ns;
        wait_ns += (double)rank->wait_ns;
    }
    VEC_EACH (call_site, summary->call_sites)
        by_site_ns += (double)call_site->row.sum.total.time_ns;
    CHECK_SAME(by_site_ns, mpi_ns);
    CHECK_SAME((double)summary->total.time_ns, mpi_ns);
    CHECK_SAME((double)summary->total.wait_ns, wait_ns);
    for (int i = 0; i < TIMELINE_SLICES; i++) {
        const Slice *slice = &summary->timeline.slices[i];
        CHECK(slice->mpi_ns.ranks + slice->paused_ranks <= summary->run.ranks);
    }
}

/* That a rank computes so much "more than the average" is no share. */
static void no_share_passes_100(const char *report) {
    for (const char *sign = report; (sign = strchr(sign + 1, '%'));) {
        const char *start = sign;
        while (isdigit((unsigned char)start[-1]) || start[-1] == '.')
            start--;
        if (strtod(start, NULL) > 100 && strncmp(sign, "% more", 6) != 0)
            CHECK_FAIL("%.8s is too much:\n%s", start, report);
    }
}

static double number_after(const char *text, const char *label) {
    CHECK_CONTAINS(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

/* Of the HTML report's table of functions, whose fields are named before its rows. */
static double sum_in_page(const char *page, const char *field) {
    const char *table = strstr(page, "\"functions\":{"), *rows = strstr(table, "\"rows\":[");
    size_t column = 0;
    for (const char *name = strstr(table, field); table < name; table++)
        column += *table == ',';
    double sum = 0;
    for (const char *row = rows + strlen("\"rows\":["); *row != ']';) {
        const char *figure = row;
        for (size_t i = 0; i < column; i++)
            figure = strchr(figure, ',') + 1;
        sum += strtod(figure, NULL);
        row = strchr(row, ']') + 1;
        row += *row == ',';
    }
    return sum;
}

/* Over the rows of one of the JSON report's tables. */
static double sum_in_json(const char *json, const char *table, const char *field) {
    Brief start = brief("\n  \"%s\": [", table), label = brief("\"%s\": ", field);
    CHECK_CONTAINS(json, start.text);
    const char *at = strstr(json, start.text), *end = strstr(at + 1, "\n  \"");
    double sum = 0;
    while ((at = strstr(at + 1, label.text)) && (!end || at < end))
        sum += strtod(at + strlen(label.text), NULL);
    return sum;
}

static double total_in_json(const char *json, const char *member) {
    Brief start = brief("\n  \"%s\": {", member);
    CHECK_CONTAINS(json, start.text);
    return number_after(strstr(json, start.text), "\"total\": ");
}

static void json_has_the_calls(const char *json, const Cell *table) {
    static const char *const by[] = {"functions", "sites"};
    for (size_t i = 0; i < sizeof by / sizeof *by; i++) {
        CHECK_EQUAL(sum_in_json(json, by[i], "calls"), table->calls);
        CHECK_EQUAL(sum_in_json(json, by[i], "bytes_sent"), table->bytes_sent);
        CHECK_SAME(1e9 * sum_in_json(json, by[i], "time_s"), (double)table->time_ns);
        CHECK_SAME(1e9 * sum_in_json(json, by[i], "wait_s"), (double)table->wait_ns);
    }
    CHECK_SAME(1e9 * total_in_json(json, "mpi_s"), (double)table->time_ns);
    CHECK_SAME(1e9 * total_in_json(json, "wait_s"), (double)table->wait_ns);
    CHECK_SAME(1e9 * sum_in_json(json, "groups", "wait_s"), (double)table->wait_ns);
    CHECK_EQUAL(sum_in_json(json, "sizes", "messages_sent"), table->messages_sent);
    CHECK_EQUAL(sum_in_json(json, "sizes", "bytes_sent"), table->bytes_sent);
    /* The one region has all calls. */
    CHECK_EQUAL(sum_in_json(json, "regions", "mpi_calls"), table->calls);
    CHECK_EQUAL(sum_in_json(json, "regions", "bytes_sent"), table->bytes_sent);
}

static void json_agrees(const Summary *summary, const char *report, const Cell *table) {
    char *json = printed(summary, banner_print_json);
    json_has_the_calls(json, table);
    double run_ns = 1e9 * total_in_json(json, "run_s");
    CHECK_SAME(1e9 * (total_in_json(json, "compute_s") + total_in_json(json, "wait_s") +
                      total_in_json(json, "transfer_s")),
               run_ns);
    CHECK_SAME(1e9 * sum_in_json(json, "groups", "run_s"), run_ns);
    check_near(number_after(report, "\nIn MPI "),
               1e11 * ratio(total_in_json(json, "mpi_s"), run_ns), 0.06, "In MPI");
    if (!summary->ages_differ && summary->run.ranks > 1)
        check_near(number_after(report, "parallel efficiency "),
                   number_after(json, "\"parallel_percent\": "), 0.51, "parallel efficiency");
    for (const char *at = json; (at = strstr(at + 1, "_percent\": "));)
        CHECK(number_after(at, ": ") <= 100);
    VEC_EACH (finding, summary->findings)
        CHECK_CONTAINS(json, finding->text);
    Query *samples = query_new(summary->profile, OF_SAMPLES, NULL, 0);
    samples->weighs = true;
    CHECK(query_run(&samples, 1));
    CHECK_SAME(1e9 * sum_in_json(json, "routines", "time_s"),
               samples->rows.count ? (double)samples->rows.items[0].sum.total.time_ns : 0);
    query_free(samples);
    free(json);
}

static void views_agree(const Summary *summary, const char *report) {
    Query *query = query_new(summary->profile, OF_CALLS, NULL, 0);
    query->weighs = true;
    CHECK(query_run(&query, 1));
    const Cell *table = &query->rows.items[0].sum.total;
    json_agrees(summary, report, table);

    char *page;
    size_t length;
    FILE *out = open_memstream(&page, &length);
    CHECK(html_write(summary->profile, out));
    fclose(out);
    CHECK_EQUAL(sum_in_page(page, "\"calls\""), table->calls);
    CHECK_EQUAL(sum_in_page(page, "\"bytes_sent\""), table->bytes_sent);
    CHECK_SAME(sum_in_page(page, "\"time_ns\""), (double)table->time_ns);
    CHECK_SAME(sum_in_page(page, "\"wait_ns\""), (double)table->wait_ns);

    double percent = ratio(100, number_after(page, "\"thread_ns\":"));
    check_near(number_after(report, "\nIn MPI "), percent * (double)table->time_ns, 0.06, "In MPI");
    check_near(number_after(report, "of the run: an estimated "), percent * (double)table->wait_ns,
               0.06, "waiting");
    free(page);
    query_free(query);
}

static void a_random_job_adds_up(unsigned traits) {
    Simulation *job = simulate(1 + (int32_t)random_below(&dice, 9));
    Summary *summary = play(job, traits);
    char *report = printed(summary, banner_print_full);
    parts_sum_to_their_whole(summary);
    no_share_passes_100(report);
    views_agree(summary, report);
    free(report);
    discard(job, summary);
}

/* Rank 1 dies half way through, while both are in MPI. */
static void a_dead_rank_is_not_measured(void) {
    Simulation *job = simulate(2);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40);
    take_readings(job);
    for (int32_t rank = 0; rank < 2; rank++) {
        call(job, rank, barrier, 0, (rank ? 5000 : 10000) * MILLISECONDS, 0);
        job->profile->ranks.items[rank].state = RANK_STALE;
    }
    Summary *summary = cut_short(job);
    for (int i = 0; i < TIMELINE_SLICES; i++) {
        const Slice *slice = &summary->timeline.slices[i];
        CHECK_EQUAL(slice->mpi_ns.ranks, i < TIMELINE_SLICES / 2 ? 2 : 1);
        CHECK_EQUAL(slice->peak_bytes.ranks, slice->mpi_ns.ranks);
        CHECK_SAME((double)slice->mpi_ns.least, 500 * MILLISECONDS);
    }
    char *report = printed(summary, banner_print_full);
    CHECK_CONTAINS(report, "1 ended\n");
    free(report);
    discard(job, summary);
}

/* Rank 0 polled for 2 s, of which its clock has only the first. */
static void waiting_between_polls_fits_the_run(void) {
    Simulation *job = simulate(2);
    Id test = call_site(job, "MPI_Test", KIND_POLL, "halo", 30);
    *VEC_ADD(job->ranks[0].detail.cells) =
        (Cell){.key = {test, NO_ID, job->world, NO_ID, 1, SIZE_EMPTY_POLL, 0},
               .calls = 10000000,
               .time_ns = 500000000,
               .compute_ns = 1500000000,
               .compute_from = NO_ID};
    job->ranks[0].totals.mpi_ns = 500000000;
    for (int32_t rank = 0; rank < 2; rank++) {
        compute(job, rank, 1000 * MILLISECONDS);
        job->profile->ranks.items[rank].state = RANK_STALE;
    }
    Summary *summary = cut_short(job);
    CHECK_SAME((double)summary->ranks.items[0].wait_ns, 1000 * MILLISECONDS);
    char *banner = printed(summary, banner_print);
    CHECK_CONTAINS(banner, "between polls)");
    free(banner);
    discard(job, summary);
}

int main(void) {
    dice = (Random){check_seed()};
    for (unsigned round = 0; round < 80; round++)
        a_random_job_adds_up(round & ALL_TRAITS);
    a_dead_rank_is_not_measured();
    waiting_between_polls_fits_the_run();
    return EXIT_SUCCESS;
}
