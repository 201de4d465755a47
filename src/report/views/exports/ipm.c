/* ipm_parse matches lines, not XML: it needs one unindented element a line, a space before some
 * closing brackets, and the same flat regions in the same order for every rank. */
#include "report/formats/ipm/ipm.h"
#include "base/base.h"
#include "base/text.h"
#include "report/analysis/tally.h"
#include "report/model/counts.h"
#include "report/model/ownership.h"
#include "report/model/scan.h"
#include "report/views/exports/exports.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The calls of one function in one of IPM's regions, or those of one size and partner. */
typedef struct {
    uint64_t bytes; /* of each call */
    Id region, function;
    int32_t partner;
    uint32_t unused;
} LogKey;

typedef struct {
    Profile *profile;
    FILE *out;
    Id *outermost; /* for each of the profile's regions, the IPM region that it lies in */
    Index labels;  /* of IPM's regions */
    Tally functions, hash;
    Tally regions; /* their time in MPI */
    Spread started, ended;
    CounterSum *counts; /* of the rank under way: by IPM's region, and then by counter */
} Log;

/* ipm_parse puts these names into shell commands and file names without quoting them. */
static Brief plain_name(const char *name) {
    Brief plain = brief("%.36s", *name ? name : "unknown");
    for (char *at = plain.text; *at; at++)
        if (!(isascii(*at) && isalnum(*at)) && (at == plain.text || !strchr(".-", *at)))
            *at = '_';
    return plain;
}

static Id add_label(Log *log, const char *name) {
    Brief label = plain_name(name);
    for (size_t n = index_count(&log->labels);
         index_find(&log->labels, label.text, strlen(label.text)) != NO_ID; n++)
        label = brief("%s_%zu", plain_name(name).text, n);
    return index_add(&log->labels, label.text, strlen(label.text));
}

static void flatten_regions(Log *log) {
    log->outermost = allocate(log->profile->regions.count, sizeof(Id));
    add_label(log, IPM_NO_REGION);
    for (Id id = 0; id < log->profile->regions.count; id++) {
        const Region *region = &log->profile->regions.items[id];
        log->outermost[id] =
            region->parent == NO_ID ? add_label(log, region->name) : log->outermost[region->parent];
    }
}

static Cell *sum_for(Tally *tally, LogKey key) { return tally_keyed(tally, &key, sizeof key); }

static LogKey key_of(const Tally *tally, Id row) {
    return *(const LogKey *)index_key(&tally->keys, row);
}

static int by_region(const void *left, const void *right, void *tally) {
    LogKey a = key_of(tally, ((const RankSum *)left)->row),
           b = key_of(tally, ((const RankSum *)right)->row);
    if (a.region != b.region)
        return a.region < b.region ? -1 : 1;
    return (a.function > b.function) - (a.function < b.function);
}

static LogKey function_key(const Log *log, const Cell *cell) {
    return (LogKey){.region = cell->key.region == NO_ID ? 0 : log->outermost[cell->key.region],
                    .function = log->profile->paths.items[cell->key.path].leaf};
}

/* IPM has one size for each entry, where a cell has a range of them: this is their mean. */
static uint64_t call_bytes(const Cell *cell, const Cell *function) {
    if (cell->messages_sent)
        return cell->bytes_sent / cell->messages_sent;
    if (cell->messages_received)
        return cell->bytes_received / cell->messages_received;
    if (cell->key.size >= SIZE_NONE || !cell->key.size)
        return 0;
    if (function->bytes_sent && function->calls)
        return function->bytes_sent / function->calls;
    return UINT64_C(1) << (cell->key.size - 1);
}

static bool is_send_receive(const Log *log, LogKey key, const Cell *function) {
    return log->profile->leaves.items[key.function].kind == KIND_RECEIVE &&
           function->messages_sent && function->messages_sent <= function->calls;
}

/* IPM books a send-receive under its send half, which has no time of its own in a profile. */
static void add_send_halves(Log *log, LogKey key, uint64_t count, const Cell *function) {
    Cell share = *function;
    share.calls = count;
    share.time_ns = (uint64_t)((unsigned __int128)function->time_ns * count / function->calls);
    if (count)
        cell_add(sum_for(&log->hash, key), &share);
}

static void fill_tables(Log *log, const RankDetail *detail) {
    VEC_EACH (cell, detail->cells)
        cell_add(sum_for(&log->functions, function_key(log, cell)), cell);
    VEC_EACH (cell, detail->cells) {
        LogKey key = function_key(log, cell);
        const Cell *function = sum_for(&log->functions, key);
        key.partner = cell->key.partner;
        key.bytes = call_bytes(cell, function);
        if (is_send_receive(log, key, function))
            add_send_halves(log, key, cell->messages_sent, function);
        else if (cell->calls)
            cell_add(sum_for(&log->hash, key), cell);
    }
    VEC_EACH (own, log->functions.sums) {
        LogKey key = key_of(&log->functions, own->row);
        key.partner = PARTNER_NULL;
        if (is_send_receive(log, key, &own->sum))
            add_send_halves(log, key, own->sum.calls - own->sum.messages_sent, &own->sum);
        if (log->profile->leaves.items[key.function].kind != KIND_INIT)
            tally_add(&log->regions, key.region, &own->sum);
    }
    if (log->functions.sums.count)
        qsort_r(log->functions.sums.items, log->functions.sums.count, sizeof(RankSum), by_region,
                &log->functions);
}

/* IPM counts MPI_Init, but does not time it. */
static Brief call_time(const Log *log, Id function, uint64_t ns) {
    return exact_seconds(log->profile->leaves.items[function].kind == KIND_INIT ? 0 : ns);
}

static Brief function_name(const Log *log, Id function) {
    return plain_name(log->profile->leaves.items[function].name);
}

static CounterSum *counts_in(const Log *log, Id region) {
    return log->counts + region * log->profile->counters.count;
}

static void sum_counts(Log *log, const RankDetail *detail) {
    memset(log->counts, 0,
           index_count(&log->labels) * log->profile->counters.count * sizeof *log->counts);
    VEC_EACH (count, detail->counts) {
        CounterSum more = counter_sum_of(count);
        Id region = count->region == NO_ID ? 0 : log->outermost[count->region];
        counter_sum_add(counts_in(log, region) + count->counter, &more);
    }
}

static bool is_flops(const Log *log, Id counter) {
    return !strcmp(log->profile->counters.items[counter], FLOPS_COUNTER);
}

static uint64_t rank_flops(const Log *log, const RankDetail *detail) {
    uint64_t counted = 0, in_regions = 0;
    VEC_EACH (count, detail->counts)
        counted += is_flops(log, count->counter) ? count->outside.count : 0;
    VEC_EACH (totals, detail->regions)
        in_regions +=
            log->profile->regions.items[totals->region].parent == NO_ID ? totals->flops : 0;
    return counted ? counted : in_regions;
}

/* IPM's counts include those in MPI, and its gflop is a rate. */
static void put_counters(const Log *log, Id region, const RegionTotals *totals) {
    const CounterSum *sums = counts_in(log, region);
    size_t logged = 0;
    for (Id id = 0; id < log->profile->counters.count; id++)
        logged += sums[id].parts && !is_flops(log, id);
    if (!logged && !totals->flops)
        return;
    fprintf(log->out, "<hpm api=\"perf_event\" ncounter=\"%zu\" eventset=\"0\" gflop=\"%.15g\" >\n",
            logged, ratio((double)totals->flops, (double)totals->time_ns));
    for (Id id = 0; id < log->profile->counters.count; id++) {
        CountSum whole = count_sum_whole(&sums[id]);
        if (sums[id].parts && !is_flops(log, id))
            fprintf(log->out, "<counter name=\"%s\" > %" PRIu64 " </counter>\n",
                    plain_name(log->profile->counters.items[id]).text, count_value(&whole));
    }
    fputs("</hpm>\n", log->out);
}

/* The region's functions come from number `*next` on. */
static void put_region(const Log *log, Id id, const RegionTotals *totals, size_t *next) {
    const Cell *mpi = tally_of(&log->regions, id);
    fprintf(log->out,
            "<region label=\"%s\" nexits=\"%" PRIu64 "\" wtime=\"%s\" utime=\"%s\" stime=\"0\" "
            "mtime=\"%s\" id=\"%u\">\n",
            (const char *)index_key(&log->labels, id), totals->entries,
            exact_seconds(totals->time_ns).text, exact_seconds(totals->cpu_ns).text,
            exact_seconds(mpi ? mpi->time_ns : 0).text, id);
    put_counters(log, id, totals);
    for (; *next < log->functions.sums.count; ++*next) {
        const Cell *sum = &log->functions.sums.items[*next].sum;
        LogKey key = key_of(&log->functions, log->functions.sums.items[*next].row);
        if (key.region != id)
            break;
        fprintf(log->out,
                "<func name=\"%s\" count=\"%" PRIu64 "\" bytes=\"%" PRIu64 "\" > %s </func>\n",
                function_name(log, key.function).text, sum->calls,
                sum->bytes_sent ? sum->bytes_sent : sum->bytes_received,
                call_time(log, key.function, sum->time_ns).text);
    }
    fputs("</region>\n", log->out);
}

static void put_regions(const Log *log, const Rank *rank, const RankDetail *detail) {
    size_t count = index_count(&log->labels);
    RegionTotals *totals = allocate(count, sizeof *totals);
    totals[0] = (RegionTotals){
        .entries = 1, .time_ns = rank->wall_ns, .cpu_ns = rank->user_ns + rank->system_ns};
    VEC_EACH (region, detail->regions) {
        if (log->profile->regions.items[region->region].parent != NO_ID)
            continue;
        totals[log->outermost[region->region]] = *region;
        totals[0].time_ns = less_by(totals[0].time_ns, region->time_ns);
        totals[0].cpu_ns = less_by(totals[0].cpu_ns, region->cpu_ns);
    }
    fprintf(log->out, "<regions n=\"%zu\" >\n", count);
    for (size_t id = 0, next = 0; id < count; id++)
        put_region(log, (Id)id, &totals[id], &next);
    fputs("</regions>\n", log->out);
    free(totals);
}

static int32_t key_rank(int32_t partner) {
    if (partner >= 0)
        return partner;
    return partner == PARTNER_NULL ? IPM_RANK_NULL : IPM_RANK_ANY;
}

static void put_hash(const Log *log, const Rank *rank) {
    fprintf(log->out, "<hash nlog=\"%" PRIu64 "\" nkey=\"%zu\" >\n", rank->calls,
            log->hash.sums.count);
    VEC_EACH (own, log->hash.sums) {
        LogKey key = key_of(&log->hash, own->row);
        uint64_t most_bytes =
            INT64_MAX / (own->sum.calls ? own->sum.calls : 1); /* as readers multiply */
        fprintf(log->out,
                "<hent key=\"%024X%08X\" call=\"%s\" bytes=\"%" PRIu64 "\" orank=\"%d\" "
                "region=\"%u\" callsite=\"0\" count=\"%" PRIu64 "\" tid=\"0\" >%s %s %s</hent>\n",
                own->row, key_rank(key.partner), function_name(log, key.function).text,
                key.bytes < most_bytes ? key.bytes : most_bytes, key.partner < 0 ? 0 : key.partner,
                key.region, own->sum.calls, call_time(log, key.function, own->sum.time_ns).text,
                call_time(log, key.function, own->sum.shortest_ns).text,
                call_time(log, key.function, own->sum.longest_ns).text);
    }
    fputs("</hash>\n", log->out);
}

static Brief plain_fact(const Profile *profile, BatchFact fact) {
    return plain_name(profile_batch_fact(profile, fact) ?: "unknown");
}

static void put_task_facts(const Log *log, int32_t number, const Rank *rank, uint64_t flops) {
    const Profile *profile = log->profile;
    fprintf(log->out,
            "<task ipm_version=\"2.0.6\" cookie=\"nocookie\" mpi_rank=\"%d\" mpi_size=\"%zu\" "
            "stamp_init=\"%s\" stamp_final=\"%s\" username=\"%s\" allocationname=\"%s\" "
            "flags=\"0\" pid=\"%d\" >\n",
            number, profile->ranks.count, exact_seconds(rank->started_at).text,
            exact_seconds(rank->started_at + rank->wall_ns).text,
            plain_fact(profile, BATCH_USER).text, plain_fact(profile, BATCH_ACCOUNT).text,
            rank->pid);
    fprintf(log->out,
            "<job nhosts=\"%zu\" ntasks=\"%zu\" start=\"%" PRIu64 "\" final=\"%" PRIu64 "\" "
            "cookie=\"nocookie\" code=\"unknown\" >%s</job>\n",
            profile->nodes.count, profile->ranks.count, log->started.least / NS_PER_SECOND,
            log->ended.most / NS_PER_SECOND, plain_fact(profile, BATCH_JOB_ID).text);
    fprintf(log->out, "<host mach_name=\"unknown\" mach_info=\"unknown\" >%s</host>\n",
            plain_name(profile->nodes.items[rank->node]).text);
    fprintf(log->out,
            "<perf wtime=\"%s\" utime=\"%s\" stime=\"%s\" mtime=\"%s\" gflop=\"%.15g\" "
            "gbyte=\"%.9f\" omp_num_threads=\"1\"></perf>\n",
            exact_seconds(rank->wall_ns).text, exact_seconds(rank->user_ns).text,
            exact_seconds(rank->system_ns).text, exact_seconds(rank->mpi_ns).text,
            ratio((double)flops, (double)rank->wall_ns),
            (double)rank->peak_resident_bytes / 0x1p30);
    fprintf(log->out,
            "<modules nmod=\"1\">\n<module name=\"MPI\" time=\"%s\" ></module>\n</modules>\n"
            "<switch bytes_tx=\"0\" bytes_rx=\"0\" ></switch>\n"
            "<cmdline realpath=\"%s\" md5sum=\"unknown\" >",
            exact_seconds(rank->mpi_ns).text, plain_name(rank->program).text);
    put_xml(log->out, rank->command);
    fputs("</cmdline>\n", log->out);
}

static void put_task(void *context, RankDetail *detail) {
    Log *log = context;
    const Rank *rank = &log->profile->ranks.items[detail->rank];
    fill_tables(log, detail);
    sum_counts(log, detail);
    put_task_facts(log, detail->rank, rank, rank_flops(log, detail));
    put_regions(log, rank, detail);
    if (!(log->profile->absent & ABSENT_SIZES))
        put_hash(log, rank);
    fprintf(log->out,
            "<internal rank=\"%1$d\" log_i=\"%2$s\" log_t=\"%2$s\" report_delta=\"0\" "
            "fname=\"unknown\" "
            "logrank=\"0\" ></internal>\n</task>\n",
            detail->rank, exact_seconds(rank->started_at + rank->wall_ns).text);
    tally_clear(&log->functions);
    tally_clear(&log->hash);
    tally_clear(&log->regions);
}

bool export_ipm(Profile *profile, FILE *out) {
    Log log = {.profile = profile, .out = out};
    VEC_EACH (rank, profile->ranks) {
        if (rank->state == RANK_MISSING)
            continue;
        spread_add(&log.started, 0, rank->started_at);
        spread_add(&log.ended, 0, rank->started_at + rank->wall_ns);
    }
    flatten_regions(&log);
    log.counts = allocate(index_count(&log.labels) * profile->counters.count, sizeof *log.counts);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ipm_job_profile>\n", out);
    bool scanned = profile_scan(profile, put_task, &log);
    if (scanned)
        fputs("</ipm_job_profile>\n", out);
    free(log.outermost);
    free(log.counts);
    index_free(&log.labels);
    tally_free(&log.functions);
    tally_free(&log.hash);
    tally_free(&log.regions);
    return scanned;
}
