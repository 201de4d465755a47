/* A survey's sums are those of the tables, and it makes a claim only where a twin gets none. */
#include "batch_job.h"
#include "random_profile.h"
#include "report/analysis/jobs/stored_digest.h"
#include "report/analysis/jobs/survey.h"
#include "report/analysis/query/query.h"
#include "report/views/publish.h"

#include <unistd.h>
#include <zlib.h>

#define CHECK_NEAR(actual, expected, error) CHECK(fabs((actual) - (expected)) <= (error))

static Random dice;

static Cell total_in_table(Profile *profile, Subject subject, const char *activity) {
    Query *query = query_new(profile, subject, NULL, 0);
    if (activity)
        query_where(query, KEY_ACTIVITY, activity);
    CHECK(query_run(&query, 1));
    Cell total = query->rows.count ? query->rows.items[0].sum.total : (Cell){0};
    query_free(query);
    return total;
}

static uint64_t total_of(const Digest *digest, Amount amount) {
    uint64_t total = 0;
    VEC_EACH (node, digest->nodes)
        total += node->amounts[amount];
    return total;
}

static void check_against_tables(Profile *profile, const Digest *digest) {
    Cell calls = total_in_table(profile, OF_CALLS, NULL);
    CHECK_EQUAL(total_of(digest, AMOUNT_CALLS), calls.calls);
    CHECK_EQUAL(total_of(digest, AMOUNT_MPI_NS), calls.time_ns);
    CHECK_EQUAL(total_of(digest, AMOUNT_WAIT_NS), calls.wait_ns);
    CHECK_EQUAL(total_of(digest, AMOUNT_MESSAGES_SENT), calls.messages_sent);
    CHECK_EQUAL(total_of(digest, AMOUNT_BYTES_SENT), calls.bytes_sent);
    CHECK_EQUAL(total_of(digest, AMOUNT_BYTES_RECEIVED), calls.bytes_received);
    CHECK_EQUAL(total_of(digest, AMOUNT_IO_NS), total_in_table(profile, OF_SAMPLES, "io").time_ns);
    CHECK_EQUAL(total_of(digest, AMOUNT_IDLE_NS),
                total_in_table(profile, OF_SAMPLES, "idle").time_ns);
}

static FILE *written(Profile *profile, bool compresses) {
    FILE *file = tmpfile();
    CHECK(profile_write(profile, compresses, file) && fflush(file) == 0);
    return file;
}

static FILE *gzipped(FILE *plain) {
    FILE *file = tmpfile();
    gzFile zip = gzdopen(dup(fileno(file)), "w1");
    char piece[4096];
    rewind(plain);
    for (size_t got; (got = fread(piece, 1, sizeof piece, plain));)
        gzwrite(zip, piece, (unsigned)got);
    gzclose(zip);
    return file;
}

static bool loads(FILE *file, Profile *profile) {
    Digest digest = {0};
    lseek(fileno(file), 0, SEEK_SET);
    bool is_loaded = digest_load(&digest, fileno(file));
    if (is_loaded)
        check_against_tables(profile, &digest);
    digest_free(&digest);
    return is_loaded;
}

static void check_stored_forms(Profile *profile, off_t length_to_edit) {
    FILE *plain = written(profile, false),
         *files[] = {plain, written(profile, true), gzipped(plain)};
    for (size_t i = 0; i < LENGTH(files); i++)
        CHECK(loads(files[i], profile));
    setenv("MPIPROF_SKIP", "halo", 1);
    FILE *with_other_sites = written(profile, false);
    CHECK(!loads(plain, profile));
    unsetenv("MPIPROF_SKIP");
    CHECK(!loads(with_other_sites, profile));
    fclose(with_other_sites);
    off_t length = lseek(fileno(plain), 0, SEEK_END);
    off_t at = (off_t)random_below(&dice, (uint64_t)(length_to_edit ? length_to_edit : length));
    char byte;
    CHECK(pread(fileno(plain), &byte, 1, at) == 1);
    CHECK(pwrite(fileno(plain), &(char){(char)(byte ^ 1)}, 1, at) == 1);
    for (size_t i = 1; i < LENGTH(files); i++) {
        length = lseek(fileno(files[i]), 0, SEEK_END);
        CHECK(!ftruncate(fileno(files[i]), length - 1 - (off_t)random_below(&dice, 8)));
    }
    for (size_t i = 0; i < LENGTH(files); i++) {
        CHECK(!loads(files[i], profile));
        fclose(files[i]);
    }
}

static void a_stored_digest_has_the_tables_sums_until_the_file_changes(void) {
    for (int round = 0; round < 12; round++) {
        Profile *profile = random_profile(&dice, 36);
        check_stored_forms(profile, 0);
        profile_free(profile);
    }
}

static void a_long_file_keeps_its_digest(void) {
    enum { NOTE_BYTES = 7 << 20 };
    Profile *profile = random_profile(&dice, 36);
    char *note = memset(allocate(NOTE_BYTES + 1, 1), 'x', NOTE_BYTES);
    profile_note(profile, note);
    check_stored_forms(profile, SINK_CHECKED_BYTES);
    free(note);
    profile_free(profile);
}

static Digest digest_of_job(Simulation *job) {
    Summary *summary = finish(job);
    Digest digest = digest_of(summary);
    discard(job, summary);
    return digest;
}

static double seconds(const Digest *digest, Amount amount) {
    return digest_total(digest, amount) / 1e9;
}

/* Four ranks for 2 s: 1 s of work, 0.5 s of I/O, and 0.5 s in which three wait for rank 0. */
static Digest four_ranks(const char *cpus, const char *setting) {
    Simulation *job = play_batch_job(
        (BatchJob){"model", .nodes = 1, .steps = 10, .root_ms = 50, .io_ms = 50}, &dice);
    VEC_EACH (rank, job->profile->ranks)
        rank->cpus = profile_text(job->profile, cpus);
    *VEC_ADD(job->profile->settings) = profile_text(job->profile, "SLURM_JOB_ID=1");
    *VEC_ADD(job->profile->settings) = profile_text(job->profile, setting);
    return digest_of_job(job);
}

static void core_hours_count_cores_and_not_ranks(void) {
    const struct {
        const char *cpus, *setting;
        double cores, idle_s, efficiency;
    } cases[] = {{"0-63", "SLURM_NTASKS=4", 4, 0, 0.8125},
                 {"0-1", "SLURM_NTASKS=4", 2, 0, 0.8125},
                 {"0-63", "SLURM_CPUS_PER_TASK=3", 12, 2 * 4.5, 0.8125 / 3}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Digest digest = four_ranks(cases[i].cpus, cases[i].setting);
        double cores = cases[i].cores;
        CHECK_EQUAL(total_of(&digest, AMOUNT_CORES), cores);
        CHECK_NEAR(seconds(&digest, AMOUNT_HELD) / cores, 2, 0.05);
        CHECK_NEAR(seconds(&digest, AMOUNT_LOST_WAITING) / cores, 0.375, 0.03);
        CHECK_NEAR(seconds(&digest, AMOUNT_LOST_IO) / cores, 0.5, 0.1);
        CHECK_NEAR(seconds(&digest, AMOUNT_LOST_IDLE), cases[i].idle_s, 0.1 * cases[i].idle_s);
        CHECK_NEAR(seconds(&digest, AMOUNT_USEFUL) / seconds(&digest, AMOUNT_HELD),
                   cases[i].efficiency, 0.02);
        digest_free(&digest);
    }
}

/* Jobs have 20 steps on 3 nodes unless they say otherwise. The list ends with an empty one. */
static Survey survey_of(const BatchJob *jobs) {
    Survey survey = {0};
    for (const BatchJob *each = jobs; each->program; each++) {
        BatchJob spec = *each;
        spec.nodes = spec.nodes ? spec.nodes : 3;
        spec.steps = spec.steps ? spec.steps : 20;
        Digest digest = digest_of_job(play_batch_job(spec, &dice));
        survey_add(&survey, brief("job%d", (int)(each - jobs)).text, NULL, &digest);
        digest_free(&digest);
    }
    survey_finish(&survey);
    return survey;
}

#define SURVEY(...) survey_of((BatchJob[]){__VA_ARGS__, {0}})
#define JOB(name, ...) ((BatchJob){.program = name, __VA_ARGS__})

static void expect_slow_node(Survey survey, const char *name) {
    CHECK_EQUAL(survey.slow_nodes.rows.count, name != NULL);
    if (name) {
        CHECK_TEXT(survey.slow_nodes.rows.items[0].name, name);
        CHECK_NEAR(survey.slow_nodes.rows.items[0].slowdown, 1.4, 0.02);
    }
    survey_free(&survey);
}

static void a_node_is_slow_only_if_no_program_explains_it(void) {
    BatchJob ocean = JOB("ocean", .slow_host = 2), ice = JOB("ice", .slow_host = 2);
    BatchJob moved = JOB("ocean", .slow_host = 2, .first_host = 1);
    expect_slow_node(SURVEY(ocean, ice, ice), "n2");
    expect_slow_node(SURVEY(ocean, ocean, moved), "n2");
    /* Too few jobs, one program in one seat, and a node that is mostly well. */
    expect_slow_node(SURVEY(ocean, ice), NULL);
    expect_slow_node(SURVEY(ocean, ocean, ocean, ocean), NULL);
    expect_slow_node(SURVEY(ocean, ice, ice, JOB("a"), JOB("b"), JOB("c"), JOB("d")), NULL);
    /* Programs whose rank 0 has more to do, or whose last node has on any machine. */
    expect_slow_node(
        SURVEY(JOB("a", .root_ms = 90), JOB("b", .root_ms = 90), JOB("c", .root_ms = 90)), NULL);
    BatchJob a = JOB("a", .heavy_place = 2), b = JOB("b", .heavy_place = 2);
    expect_slow_node(SURVEY(a, a, b, b, JOB("a", .heavy_place = 2, .first_host = 5),
                            JOB("b", .heavy_place = 2, .first_host = 8)),
                     NULL);
}

/* Every job has one busy node of its own choosing, so some nodes have a run of bad luck. */
static void chance_makes_no_node_slow(void) {
    enum { NODES = 4, CLUSTERS = 200, JOBS = 4 };
    Survey survey = {0};
    for (int job = 0; job < CLUSTERS * JOBS; job++) {
        Digest digest = {.ranks = NODES};
        digest.program = digest_text(&digest, brief("%04d", job).text, 4);
        for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++)
            digest.facts[fact] = "";
        uint64_t busy = random_below(&dice, NODES);
        for (uint64_t place = 0; place < NODES; place++)
            *VEC_ADD(digest.nodes) = (NodeShare){
                digest_text(&digest, brief("%04d", job / JOBS * NODES + (int)place).text, 4),
                .pace = place == busy ? 1400 : 1000, .amounts[AMOUNT_RANKS] = 1};
        survey_add(&survey, digest.program, NULL, &digest);
        digest_free(&digest);
    }
    survey_finish(&survey);
    expect_slow_node(survey, NULL);
}

static void expect_outlier(Survey survey, const char *name, const char *cause) {
    CHECK_EQUAL(survey.outliers.rows.count, name != NULL);
    if (name) {
        const Outlier *outlier = survey.outliers.rows.items;
        CHECK_TEXT(outlier->run->name, name);
        CHECK_TEXT(outlier->cause ? outlier->cause : "", cause);
    }
    survey_free(&survey);
}

static void a_run_stands_out_only_among_its_like(void) {
    BatchJob usual = JOB("m", .nodes = 1), slow = JOB("m", .nodes = 1, .scale = 2);
    expect_outlier(SURVEY(usual, usual, slow, usual, usual), "job2", "");
    expect_outlier(SURVEY(JOB("m", .nodes = 1, .io_ms = 150), usual, usual, usual, usual), "job0",
                   "I/O");
    expect_outlier(SURVEY(JOB("m", .nodes = 1, .root_ms = 45), usual, usual, usual, usual), "job0",
                   "waiting");
    /* Too few; more steps; another size; another program; and two sorts of run. */
    expect_outlier(SURVEY(usual, usual, slow, usual), NULL, NULL);
    expect_outlier(SURVEY(usual, usual, usual, usual, JOB("m", .nodes = 1, .steps = 100),
                          JOB("m", .nodes = 2, .scale = 3), JOB("n", .nodes = 1, .scale = 3)),
                   NULL, NULL);
    expect_outlier(SURVEY(usual, usual, usual, usual, slow, slow, slow), NULL, NULL);
}

static void a_finding_recurs_with_its_routine(void) {
    BatchJob uneven = JOB("m", .nodes = 2, .heavy_place = 1, .steps = 50);
    Survey survey = SURVEY(uneven, JOB("m", .nodes = 2), uneven, JOB("n", .root_ms = 50));
    CHECK_EQUAL(survey.recurring.rows.count, 1);
    const RecurringFinding *finding = survey.recurring.rows.items;
    CHECK_TEXT(finding->routine, "chemistry");
    CHECK_EQUAL(finding->jobs, 2);
    CHECK_EQUAL(finding->of_jobs, 3);
    /* In each of 2 runs, 8 cores would save 20 ms in each of 50 steps. */
    CHECK_NEAR((double)finding->gain_ns / 1e9, 16, 3);
    survey_free(&survey);
}

int main(void) {
    dice = (Random){check_seed()};
    a_stored_digest_has_the_tables_sums_until_the_file_changes();
    a_long_file_keeps_its_digest();
    core_hours_count_cores_and_not_ranks();
    a_node_is_slow_only_if_no_program_explains_it();
    chance_makes_no_node_slow();
    a_run_stands_out_only_among_its_like();
    a_finding_recurs_with_its_routine();
    return 0;
}
