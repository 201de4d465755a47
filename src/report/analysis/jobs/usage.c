#include "report/analysis/jobs/usage.h"

#include "report/analysis/jobs/median.h"

#include <stdlib.h>
#include <string.h>

const char *job_key_name(JobKey key) {
    static const char *const names[] = {"program", "job", "date", "node"};
    return key < JOB_KEY_PROGRAM ? batch_fact_names[key] : names[key - JOB_KEY_PROGRAM];
}

const char *job_key_help(JobKey key) {
    static const char *const help[JOB_KEY_COUNT] = {
        [BATCH_USER] = "who ran it",
        [BATCH_ACCOUNT] = "the scheduler's account or project",
        [BATCH_PARTITION] = "the scheduler's partition or queue",
        [BATCH_JOB_ID] = "the scheduler's id, which all runs of one batch job share",
        [BATCH_JOB_NAME] = "the scheduler's name for the job",
        [JOB_KEY_PROGRAM] = "the program, or several joined by +",
        [JOB_KEY_JOB] = "one run, by the path of its profile",
        [JOB_KEY_DATE] = "the day on which it started, in UTC",
        [JOB_KEY_NODE] = "a node, with its part of each job"};
    return help[key];
}

JobKey job_key_named(const char *name) {
    JobKey key = 0;
    while (key < JOB_KEY_COUNT && strcmp(job_key_name(key), name) != 0)
        key++;
    return key;
}

size_t usage_key_position(const Usage *usage, JobKey key) {
    size_t position = 0;
    while (position < usage->key_count && usage->keys[position] != key)
        position++;
    return position;
}

static UsageRow *find_row(Usage *usage, const Job *job, const char *node) {
    const char *labels[JOB_KEY_COUNT] = {0};
    for (size_t i = 0; i < usage->key_count; i++)
        labels[i] = usage->keys[i] == JOB_KEY_NODE ? node : job->labels[usage->keys[i]];
    Id id = index_add(&usage->index, labels, usage->key_count * sizeof *labels);
    if (id == usage->rows.count)
        memcpy(VEC_ADD(usage->rows)->labels, labels, sizeof labels);
    return &usage->rows.items[id];
}

static void add_share(UsageRow *row, const Job *job, const NodeShare *share) {
    const Digest *digest = job->digest;
    if (row->last_job != job->labels[JOB_KEY_JOB]) {
        row->last_job = job->labels[JOB_KEY_JOB];
        row->jobs++;
        row->partial += digest->is_partial != 0;
        row->wall_ns += digest->wall_ns;
        row->known |= digest->known;
    }
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
        row->amounts[amount] += digest_knows(digest, amount) ? share->amounts[amount] : 0;
    for (size_t i = 0; i < LENGTH(row->bases); i++)
        row->bases[i] += digest_knows(digest, AMOUNT_HELD + i) ? share->amounts[AMOUNT_HELD] : 0;
}

void usage_add(Usage *usage, const Job *job) {
    bool by_node = usage_key_position(usage, JOB_KEY_NODE) < usage->key_count;
    UsageRow *row = NULL;
    for (size_t i = 0; i < job->digest->nodes.count; i++) {
        if (!job->nodes[i])
            continue;
        row = row && !by_node ? row : find_row(usage, job, job->nodes[i]);
        add_share(row, job, &job->digest->nodes.items[i]);
        usage->held_ns += job->digest->nodes.items[i].amounts[AMOUNT_HELD];
    }
}

void usage_free(Usage *usage) {
    free(usage->rows.items);
    index_free(&usage->index);
}

#define FIGURE(name, expression)                                                                   \
    static Figure name(const UsageColumn *column, const Usage *usage, const UsageRow *row) {       \
        unsigned __int128 sum = row->amounts[column->amount];                                      \
        (void)usage, (void)sum;                                                                    \
        return known_if(row->known >> column->amount & 1, expression);                             \
    }

static Figure exactly(Unit unit, unsigned __int128 number) {
    return number > UINT64_MAX ? as_real(unit, (double)number) : as_whole(unit, (uint64_t)number);
}

FIGURE(count_jobs, as_count(row->jobs))
FIGURE(count_partial, as_count(row->partial))
FIGURE(wall_time, exactly(UNIT_NS, row->wall_ns))
FIGURE(total, exactly(column->unit, sum))
FIGURE(hours, as_hours((double)sum))
FIGURE(per_job, as_real(UNIT_RATIO, ratio((double)sum, (double)row->jobs)))
FIGURE(of_all_rows, as_percent((double)sum, (double)usage->held_ns))
FIGURE(of_held, as_percent((double)sum, (double)row->bases[column->amount - AMOUNT_HELD]))

/* Scripts count on this order. */
const UsageColumn usage_columns[] = {
    {"jobs", "jobs", count_jobs, .help = "number of runs, each with a profile"},
    {"core_hours", "core-hours", hours, AMOUNT_HELD, .help = "the cores held, times the wall time"},
    {"percent", "share", of_all_rows, AMOUNT_HELD, .help = "share of the core-hours of all rows"},
    {"efficiency_percent", "efficiency", of_held, AMOUNT_USEFUL,
     .help = "parallel efficiency, less idle threads, weighted by core-hours"},
    {"wait_core_hours", "waiting", hours, AMOUNT_LOST_WAITING,
     .help = "core-hours lost to waiting for other ranks, estimated"},
    {"io_core_hours", "I/O", hours, AMOUNT_LOST_IO,
     .help = "core-hours lost to files and MPI-IO, estimated"},
    {"idle_core_hours", "idle threads", hours, AMOUNT_LOST_IDLE,
     .help = "core-hours in which a computing rank left cores idle, estimated"},
    {"wait_percent", NULL, of_held, AMOUNT_LOST_WAITING,
     .help = "waiting, as a share of the core-hours of the runs that record it"},
    {"io_percent", NULL, of_held, AMOUNT_LOST_IO, .help = "the same for I/O"},
    {"idle_percent", NULL, of_held, AMOUNT_LOST_IDLE, .help = "the same for idle threads"},
    {"partial", NULL, count_partial, .help = "runs that were cut short, still run, or lack ranks"},
    {"wall_s", NULL, wall_time, .help = "wall time, summed over the runs"},
    {"rank_hours", NULL, hours, AMOUNT_RANK_NS, .help = "wall time, summed over the ranks"},
    {"mean_ranks", NULL, per_job, AMOUNT_RANKS, .help = "recorded ranks of the mean run"},
    {"mean_cores", NULL, per_job, AMOUNT_CORES, .help = "cores that the mean run held"},
    {"calls", NULL, total, AMOUNT_CALLS, UNIT_COUNT, "MPI calls, as `mpiprof table` sums them"},
    {"time_s", NULL, total, AMOUNT_MPI_NS, UNIT_NS, "their time, likewise"},
    {"wait_s", NULL, total, AMOUNT_WAIT_NS, UNIT_NS, "the waiting in them, likewise"},
    {"messages_sent", NULL, total, AMOUNT_MESSAGES_SENT, UNIT_COUNT, "messages sent, likewise"},
    {"bytes_sent", NULL, total, AMOUNT_BYTES_SENT, UNIT_BYTES, "bytes sent, likewise"},
    {"bytes_received", NULL, total, AMOUNT_BYTES_RECEIVED, UNIT_BYTES, "bytes received, likewise"},
    {"io_s", NULL, total, AMOUNT_IO_NS, UNIT_NS, "the activity io of `mpiprof table --of compute`"},
    {"idle_s", NULL, total, AMOUNT_IDLE_NS, UNIT_NS, "its activity idle"},
    {0}};

/* What only gives the unit may be left out, as in "efficiency". */
const UsageColumn *usage_column_named(const char *name) {
    static const char *const endings[] = {"", "_core_hours", "_s", "_percent"};
    size_t length = strlen(name);
    for (size_t i = 0; i < LENGTH(endings); i++)
        for (const UsageColumn *column = usage_columns; column->name; column++)
            if (!strncmp(column->name, name, length) && !strcmp(column->name + length, endings[i]))
                return column;
    return NULL;
}

Figure label_figure(const char *label) {
    return *label ? as_text(label) : (Figure){.text = "(absent)"};
}

typedef struct {
    const Usage *usage;
    const UsageColumn *column;
    size_t first_key;
} Order;

static double sorting_value(const Order *order, const UsageRow *row) {
    Figure figure = usage_figure(order->column, order->usage, row);
    return figure.type == FIGURE_ABSENT ? -1 : figure.real;
}

static int compare_rows(const void *left, const void *right, void *context) {
    const Order *order = context;
    const UsageRow *a = left, *b = right;
    int result = order->column
                     ? largest_first(sorting_value(order, a), sorting_value(order, b))
                     : strverscmp(a->labels[order->first_key], b->labels[order->first_key]);
    for (size_t i = 0; !result && i < order->usage->key_count; i++)
        result = strverscmp(a->labels[i], b->labels[i]);
    return result;
}

void usage_sort(Usage *usage, const UsageColumn *column, size_t first_key) {
    if (usage->rows.count > 1)
        qsort_r(usage->rows.items, usage->rows.count, sizeof(UsageRow), compare_rows,
                &(Order){usage, column, first_key});
}
