#include "report/analysis/query/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Figure whole_if(bool known, uint64_t number) {
    return known ? (Figure){FIGURE_WHOLE, number, (double)number} : (Figure){0};
}

static Figure ratio(double amount, uint64_t per) {
    return per ? (Figure){FIGURE_REAL, 0, amount / (double)per} : (Figure){0};
}

static Figure bandwidth(const Row *row) {
    uint64_t bytes = traffic_of(&row->total).bytes;
    return ratio(1e9 * (double)bytes, bytes && !row->untimed_traffic ? row->total.time_ns : 0);
}

static Figure spread_of_calls(const Cell *total) {
    Figure figure = ratio(total->time_squares, total->calls);
    double mean = ratio((double)total->time_ns, total->calls).real;
    /* Rounding of the sums must not make a spread where all calls took the same time. */
    bool varies = total->shortest_ns < total->longest_ns;
    figure.real = varies ? sqrt(fmax(0, figure.real - mean * mean)) : 0;
    return figure;
}

#define COLUMNS(X)                                                                                 \
    X(calls, UNIT_COUNT, 0, whole_if(true, total->calls), "number of calls")                       \
    X(time_s, UNIT_NS, 0, whole_if(true, total->time_ns), "time in them, summed over ranks")       \
    X(messages_sent, UNIT_COUNT, 0, whole_if(true, total->messages_sent), "messages sent")         \
    X(bytes_sent, UNIT_BYTES, 0, whole_if(true, total->bytes_sent), "bytes sent")                  \
    X(messages_received, UNIT_COUNT, 0, whole_if(true, total->messages_received),                  \
      "messages received")                                                                         \
    X(bytes_received, UNIT_BYTES, 0, whole_if(true, total->bytes_received), "bytes received")      \
    X(wait_s, UNIT_NS, ABSENT_WAITING, whole_if(true, total->wait_ns),                             \
      "the part of the time spent waiting for other ranks, estimated")                             \
    X(compute_before_s, UNIT_NS, ABSENT_COMPUTE, whole_if(true, total->compute_ns),                \
      "time outside MPI that led up to the calls")                                                 \
    X(sync_s, UNIT_NS, 0,                                                                          \
      whole_if(query->profile->flags &IMAGE_SYNCHRONISED, total->synchronised_ns),                 \
      "the part of the time in the barriers that MPIPROF_SYNC adds")                               \
    X(percent, UNIT_PERCENT, 0, ratio(100 * (double)total->time_ns, query->time_ns),               \
      "share of the time of all rows")                                                             \
    X(min_call_s, UNIT_NS, ABSENT_EXTREMES, whole_if(total->calls, total->shortest_ns),            \
      "the shortest call")                                                                         \
    X(mean_call_s, UNIT_NS, 0, ratio((double)total->time_ns, total->calls), "the mean call")       \
    X(max_call_s, UNIT_NS, ABSENT_EXTREMES, whole_if(total->calls, total->longest_ns),             \
      "the longest call")                                                                          \
    X(stddev_call_s, UNIT_NS, ABSENT_SPREAD, spread_of_calls(total),                               \
      "the standard deviation of the calls' times")                                                \
    X(ranks, UNIT_COUNT, 0, whole_if(true, row->ranks), "number of ranks that have this row")      \
    X(min_rank_s, UNIT_NS, 0, whole_if(true, row->least_ns), "the least time on any of them")      \
    X(mean_rank_s, UNIT_NS, 0, ratio((double)total->time_ns, row->ranks),                          \
      "the mean time over them")                                                                   \
    X(max_rank_s, UNIT_NS, 0, whole_if(true, row->most_ns), "the most time on any of them")        \
    X(min_rank, UNIT_RANK, 0, whole_if(true, (uint64_t)row->least_rank),                           \
      "the rank with the least time")                                                              \
    X(max_rank, UNIT_RANK, 0, whole_if(true, (uint64_t)row->most_rank),                            \
      "the rank with the most time")                                                               \
    X(mean_length, UNIT_BYTES, 0,                                                                  \
      ratio((double)traffic_of(total).bytes, traffic_of(total).messages),                          \
      "mean message length, in the direction with more bytes")                                     \
    X(bytes_per_s, UNIT_BYTES_PER_S, 0, bandwidth(row),                                            \
      "bandwidth in that direction, for calls that block")

#define DEFINE_FIGURE(name, unit, absent, expression, help)                                        \
    static Figure figure_##name(const Query *query, const Row *row) {                              \
        const Cell *total = &row->total;                                                           \
        (void)query, (void)total;                                                                  \
        return expression;                                                                         \
    }
COLUMNS(DEFINE_FIGURE)

#define DEFINE_COLUMN(name, unit, absent, expression, help)                                        \
    {#name, unit, absent, figure_##name, help},
const Column columns[] = {COLUMNS(DEFINE_COLUMN)};
const size_t column_count = sizeof columns / sizeof *columns;

const Column *column_named(const char *name) {
    const Column *with_suffix = NULL;
    size_t length = strlen(name);
    for (const Column *column = columns; column < columns + column_count; column++) {
        if (!strcmp(column->name, name))
            return column;
        if (column->unit == UNIT_NS && !strncmp(column->name, name, length) &&
            !strcmp(column->name + length, "_s"))
            with_suffix = column;
    }
    return with_suffix;
}

Figure column_figure(const Column *column, const Query *query, const Row *row) {
    return query->profile->absent & column->absent ? (Figure){0} : column->figure(query, row);
}

typedef struct {
    const Query *query;
    const Column *column;
    size_t first_key;
} Order;

/* An absent figure is the smallest. */
static int compare_figures(Figure a, Figure b) {
    if (a.type != b.type)
        return a.type < b.type ? -1 : 1;
    if (a.whole != b.whole)
        return a.whole < b.whole ? -1 : 1;
    return (a.real > b.real) - (a.real < b.real);
}

static int compare_rows(const void *a, const void *b, void *context) {
    const Order *order = context;
    const Query *query = order->query;
    int result = order->column ? compare_figures(column_figure(order->column, query, b),
                                                 column_figure(order->column, query, a))
                               : query_compare(query, a, b, order->first_key);
    for (size_t i = 0; !result && i < query->key_count; i++)
        result = query_compare(query, a, b, i);
    return result;
}

void sort_rows(Query *query, const Column *column, size_t first_key) {
    if (query->rows.count > 1)
        qsort_r(query->rows.items, query->rows.count, sizeof(Row), compare_rows,
                &(Order){query, column, first_key});
}
