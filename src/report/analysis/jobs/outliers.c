#include "report/analysis/jobs/outliers.h"

#include "report/analysis/jobs/median.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_RUNS = 5 };

static const double DEVIATIONS = 5, LONGER = 1.5, MORE_LOSS = 0.2, LEAST_EXCESS_NS = 100e6;

static double if_known(const Digest *digest, Amount amount, double per) {
    return digest_knows(digest, amount) ? ratio(digest_total(digest, amount), per) : NAN;
}

void outliers_add(Outliers *outliers, const Job *job) {
    const Digest *digest = job->digest;
    if (digest->is_partial)
        return;
    double cores = digest_total(digest, AMOUNT_CORES), run_ns = (double)digest->run_ns;
    *VEC_ADD(outliers->runs) = (PeerRun){
        job->labels[JOB_KEY_JOB],
        job->labels[JOB_KEY_PROGRAM],
        digest->ranks,
        digest->command_hash,
        cores,
        {[MEASURE_RUN_NS] = run_ns,
         [MEASURE_NS_PER_CALL] = digest->calls ? run_ns / (double)digest->calls : NAN,
         [MEASURE_LOSS] = 1 - if_known(digest, AMOUNT_USEFUL, digest_total(digest, AMOUNT_HELD)),
         [MEASURE_WAITING_NS] = if_known(digest, AMOUNT_LOST_WAITING, cores),
         [MEASURE_IO_NS] = if_known(digest, AMOUNT_LOST_IO, cores),
         [MEASURE_IDLE_NS] = if_known(digest, AMOUNT_LOST_IDLE, cores)}};
}

typedef struct {
    const PeerRun *runs;
    size_t count;
    double usual[MEASURE_COUNT], deviation[MEASURE_COUNT]; /* NAN if too few have the measure */
} Peers;

static void find_usual(Peers *peers) {
    double *values = allocate(peers->count, sizeof *values);
    for (RunMeasure measure = 0; measure < MEASURE_COUNT; measure++) {
        size_t count = 0;
        for (const PeerRun *run = peers->runs; run < peers->runs + peers->count; run++)
            if (!isnan(run->measures[measure]))
                values[count++] = run->measures[measure];
        peers->usual[measure] = count < LEAST_RUNS ? NAN : median_of(values, count);
        peers->deviation[measure] = count < LEAST_RUNS ? NAN : robust_deviation(values, count);
    }
    free(values);
}

static double excess_of(const Peers *peers, const PeerRun *run, RunMeasure measure) {
    return run->measures[measure] - peers->usual[measure];
}

static bool exceeds(const Peers *peers, const PeerRun *run, RunMeasure measure, double least) {
    double excess = excess_of(peers, run, measure);
    return excess > least && excess > DEVIATIONS * peers->deviation[measure];
}

/* A run with more steps makes more calls, and is no slower. */
static bool is_long(const Peers *peers, const PeerRun *run) {
    return exceeds(peers, run, MEASURE_RUN_NS, (LONGER - 1) * peers->usual[MEASURE_RUN_NS]) &&
           exceeds(peers, run, MEASURE_NS_PER_CALL,
                   (LONGER - 1) * peers->usual[MEASURE_NS_PER_CALL]);
}

static const char *cause_of(const Peers *peers, const PeerRun *run, double excess_ns) {
    static const char *const causes[MEASURE_COUNT] = {[MEASURE_WAITING_NS] = "waiting",
                                                      [MEASURE_IO_NS] = "I/O",
                                                      [MEASURE_IDLE_NS] = "idle threads"};
    RunMeasure most = MEASURE_WAITING_NS;
    for (RunMeasure measure = most; measure < MEASURE_COUNT; measure++)
        if (isnan(excess_of(peers, run, most)) ||
            excess_of(peers, run, measure) > excess_of(peers, run, most))
            most = measure;
    return excess_of(peers, run, most) > excess_ns / 2 ? causes[most] : NULL;
}

static void judge(Outliers *outliers, const Peers *peers, const PeerRun *run) {
    Outlier outlier = {run, peers->count - 1, .is_long = is_long(peers, run)};
    double excess_ns = outlier.is_long
                           ? excess_of(peers, run, MEASURE_RUN_NS)
                           : excess_of(peers, run, MEASURE_LOSS) * run->measures[MEASURE_RUN_NS];
    if (!(outlier.is_long || exceeds(peers, run, MEASURE_LOSS, MORE_LOSS)) ||
        excess_ns < LEAST_EXCESS_NS)
        return;
    /* They are sorted by command, so one that most have is the middle run's. */
    const PeerRun *middle = &peers->runs[peers->count / 2];
    outlier.has_other_command = run->command_hash != middle->command_hash;
    outlier.cause = cause_of(peers, run, excess_ns);
    outlier.excess_ns = excess_ns * run->cores;
    memcpy(outlier.usual, peers->usual, sizeof outlier.usual);
    *VEC_ADD(outliers->rows) = outlier;
}

/* If many differ, they are a second sort of run and none stands out. */
static void judge_peers(Outliers *outliers, Peers peers) {
    size_t before = outliers->rows.count;
    find_usual(&peers);
    for (size_t i = 0; i < peers.count; i++)
        judge(outliers, &peers, &peers.runs[i]);
    if (4 * (outliers->rows.count - before) > peers.count)
        outliers->rows.count = before;
}

static int by_peers(const PeerRun *a, const PeerRun *b) {
    return strcmp(a->program, b->program) ?: largest_first((double)a->ranks, (double)b->ranks);
}

static int by_peers_and_command(const void *left, const void *right) {
    const PeerRun *a = left, *b = right;
    return by_peers(a, b)
               ?: (a->command_hash > b->command_hash) - (a->command_hash < b->command_hash);
}

static int by_excess(const void *left, const void *right) {
    const Outlier *a = left, *b = right;
    return largest_first(a->excess_ns, b->excess_ns) ?: strverscmp(a->run->name, b->run->name);
}

void outliers_finish(Outliers *outliers) {
    PeerRun *runs = outliers->runs.items;
    size_t count = outliers->runs.count;
    if (count)
        qsort(runs, count, sizeof *runs, by_peers_and_command);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !by_peers(&runs[first], &runs[end]))
            end++;
        judge_peers(outliers, (Peers){runs + first, .count = end - first});
    }
    if (outliers->rows.count)
        qsort(outliers->rows.items, outliers->rows.count, sizeof(Outlier), by_excess);
}

void outliers_free(Outliers *outliers) {
    free(outliers->rows.items);
    free(outliers->runs.items);
}
