#include "report/analysis/query/columns.h"

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

static Figure whole_if(bool known, uint64_t number) { return known_if(known, as_count(number)); }

static Figure per(double amount, uint64_t count) {
    return count ? as_real(UNIT_COUNT, amount / (double)count) : (Figure){0};
}

static Figure if_charged(const Query *query, double ns) {
    return whole_if(query->has_causes, whole_number(ns));
}

/* They are counted for whole ranks only. */
static Figure file_bytes(const Query *query, const Row *row, bool wants_written) {
    const Rank *rank =
        query->profile->flags & IMAGE_FILE_BYTES ? query_whole_rank(query, row) : NULL;
    return rank ? as_count(wants_written ? rank->bytes_written : rank->bytes_read) : (Figure){0};
}

static Figure bandwidth(const Row *row) {
    uint64_t bytes = traffic_of(&row->sum.total).bytes;
    return per(1e9 * (double)bytes, bytes && !row->untimed_traffic ? row->sum.total.time_ns : 0);
}

static Figure spread_of_calls(const Cell *total) {
    /* Rounding of the sums must not make a spread where all calls took the same time. */
    bool varies = total->shortest_ns < total->longest_ns;
    double ns = varies ? deviation_of(total->calls, total->time_ns, total->time_squares) : 0;
    return known_if(total->calls, as_time(ns));
}

/* clang-format off */

/* What is worked out from the quantities of base/quantities.h, which are columns too. */
#define DERIVED_COLUMNS(each)                                                                      \
    each(wait_s, UNIT_NS, OF_CALLS, ABSENT_WAITING, as_count(total->wait_ns),                      \
         "the part of the time spent waiting for other ranks, estimated")                          \
    each(total_s, UNIT_NS, OF_SAMPLES, 0, whole_if(query->has_totals, row->total_ns),              \
         "the time with that of all that the routine, line or library calls")                      \
    each(caused_wait_s, UNIT_NS, OF_SAMPLES, 0, if_charged(query, row->caused.ns),                 \
         "the waiting that it causes on other ranks, estimated")                                   \
    each(caused_error_s, UNIT_NS, OF_SAMPLES, 0, if_charged(query, sqrt(row->caused.variance)),    \
         "the standard error of that, from the chance in sampling")                                \
    each(percent, UNIT_PERCENT, OF_BOTH, 0, per(100 * (double)total->time_ns, query->time_ns),     \
         "share of the time of all rows")                                                          \
    each(mean_call_s, UNIT_NS, OF_CALLS, 0, per((double)total->time_ns, total->calls),             \
         "the mean call")                                                                          \
    each(stddev_call_s, UNIT_NS, OF_CALLS, ABSENT_SPREAD, spread_of_calls(total),                  \
         "the standard deviation of the calls' times")                                             \
    each(ranks, UNIT_COUNT, OF_BOTH, 0, as_count(time->ranks),                                     \
         "number of ranks that have this row")                                                     \
    each(min_rank_s, UNIT_NS, OF_BOTH, 0, as_count(time->least), "the least time on any of them")  \
    each(mean_rank_s, UNIT_NS, OF_BOTH, 0, per(time->sum, time->ranks), "the mean time over them") \
    each(max_rank_s, UNIT_NS, OF_BOTH, 0, as_count(time->most), "the most time on any of them")    \
    each(min_rank, UNIT_RANK, OF_BOTH, 0, as_id(time->least_rank), "the rank with the least time") \
    each(max_rank, UNIT_RANK, OF_BOTH, 0, as_id(time->most_rank), "the rank with the most time")   \
    each(mean_length, UNIT_BYTES, OF_CALLS, 0,                                                     \
         per((double)traffic_of(total).bytes, traffic_of(total).messages),                         \
         "mean message length, in the direction with more bytes")                                  \
    each(bytes_per_s, UNIT_BYTES_PER_S, OF_CALLS, 0, bandwidth(row),                               \
         "bandwidth in that direction, for calls that block")                                      \
    each(bytes_read, UNIT_BYTES, OF_BOTH, 0, file_bytes(query, row, false),                        \
         "with --by rank: the bytes that the rank read, exactly")                                  \
    each(bytes_written, UNIT_BYTES, OF_BOTH, 0, file_bytes(query, row, true),                      \
         "the same for those that it wrote")

/* Scripts count on this order. Any other column comes after these. */
static const char *const first_columns[] = {
    "calls", "time_s", "total_s", "samples", "caused_wait_s", "caused_error_s",
    "messages_sent", "bytes_sent", "messages_received",
    "bytes_received", "wait_s", "compute_before_s", "sync_s", "percent", "min_call_s",
    "mean_call_s", "max_call_s", "stddev_call_s", "ranks", "min_rank_s", "mean_rank_s",
    "max_rank_s", "min_rank", "max_rank", "mean_length", "bytes_per_s", "cpu_s"};

/* clang-format on */

#define DEFINE_FIGURE(name, expression)                                                            \
    static Figure figure_##name(const Query *query, const Row *row) {                              \
        const Cell *total = &row->sum.total;                                                       \
        const Spread *time = &row->sum.time;                                                       \
        (void)query, (void)total, (void)time;                                                      \
        return expression;                                                                         \
    }
#define DERIVED_FIGURE(name, unit, subject, absent, expression, help)                              \
    DEFINE_FIGURE(name, expression)
DERIVED_COLUMNS(DERIVED_FIGURE)

/* A row with no calls has no shortest or longest. */
#define KNOWN_SUM true
#define KNOWN_NONE false
#define KNOWN_LEAST total->calls
#define KNOWN_MOST total->calls
#define QUANTITY_FIGURE(field, name, unit, rule, ...)                                              \
    DEFINE_FIGURE(field, whole_if(KNOWN_##rule, (uint64_t)total->field))
#define AS_FIGURE(...) STORED(QUANTITY_FIGURE, __VA_ARGS__)
CALL_QUANTITIES(AS_FIGURE)
SAMPLE_QUANTITIES(AS_FIGURE)

enum { UNIT_TIME = UNIT_NS, UNIT_SQUARES = UNIT_COUNT, UNIT_PATH = UNIT_COUNT };
#define DERIVED_COLUMN(name, unit, subject, absent, expression, help)                              \
    {#name, unit, subject, absent, NO_QUANTITY, figure_##name, help},
#define SUBJECT_OF(quantity) ((quantity) == QUANTITY_CALL_time ? OF_BOTH : OF_CALLS)
#define CALL_COLUMN(field, name, unit, rule, column, help)                                         \
    {column, (Unit)UNIT_##unit,    SUBJECT_OF(QUANTITY_CALL_##name),                               \
     0,      QUANTITY_CALL_##name, figure_##field,                                                 \
     help},
#define SAMPLE_COLUMN(field, name, unit, rule, column, help)                                       \
    {column, (Unit)UNIT_##unit, OF_SAMPLES, 0, QUANTITY_SAMPLE_##name, figure_##field, help},
#define AS_CALL_COLUMN(...) STORED(CALL_COLUMN, __VA_ARGS__)
#define AS_SAMPLE_COLUMN(...) STORED(SAMPLE_COLUMN, __VA_ARGS__)
static const Column columns[] = {DERIVED_COLUMNS(DERIVED_COLUMN) CALL_QUANTITIES(AS_CALL_COLUMN)
                                     SAMPLE_QUANTITIES(AS_SAMPLE_COLUMN)};

const Column *column_named(Subject subject, const char *name) {
    const Column *with_suffix = NULL;
    size_t length = strlen(name);
    for (const Column *column = columns; length && column < columns + LENGTH(columns); column++) {
        if (!(column->subject & subject) || strncmp(column->name, name, length) != 0)
            continue;
        if (!column->name[length])
            return column;
        if (column->unit == UNIT_NS && !strcmp(column->name + length, "_s"))
            with_suffix = column;
    }
    return with_suffix;
}

ColumnList columns_of(Subject subject) {
    ColumnList list = {0};
    bool listed[LENGTH(columns)] = {0};
    for (size_t i = 0; i < LENGTH(first_columns) + LENGTH(columns); i++) {
        const Column *column = column_named(subject, i < LENGTH(first_columns)
                                                         ? first_columns[i]
                                                         : columns[i - LENGTH(first_columns)].name);
        if (column && !listed[column - columns]) {
            listed[column - columns] = true;
            *VEC_ADD(list) = column;
        }
    }
    return list;
}

/* Whether the column's 0 would stand for something that was not recorded. */
static bool is_unrecorded(const Column *column, const Row *row) {
    const Cell *total = &row->sum.total;
    switch (column->quantity) {
    case QUANTITY_CALL_messages_sent:
    case QUANTITY_CALL_bytes_sent:
        return row->unrecorded & UNRECORDED_SENT && !total->messages_sent;
    case QUANTITY_CALL_messages_received:
        return row->unrecorded & UNRECORDED_RECEIVED && !total->messages_received;
    case QUANTITY_CALL_bytes_received:
        return row->unrecorded & UNRECORDED_RECEIVED && !total->bytes_received;
    default:
        return row->unrecorded & UNRECORDED_TIME && !total->time_ns &&
               (column->unit == UNIT_NS || column->unit == UNIT_PERCENT);
    }
}

Figure column_figure(const Column *column, const Query *query, const Row *row) {
    bool is_absent = query->profile->absent & column->absent ||
                     !profile_records(query->profile, column->quantity) ||
                     is_unrecorded(column, row);
    Figure figure = is_absent ? (Figure){0} : column->figure(query, row);
    figure.unit = column->unit;
    return figure;
}

Figure key_figure(const Query *query, const Row *row, size_t position) {
    Key key = query->keys[position];
    Id value = row->values[position];
    bool is_number = key_is_numeric(key) && key != KEY_SIZE && (int32_t)value >= 0;
    Figure figure = known_if(value != VALUE_ABSENT, is_number ? as_id(value) : as_text(NULL));
    figure.text = query_label(query, row, position);
    return figure;
}

typedef struct {
    const Query *query;
    const Column *column;
    size_t first_key;
} Order;

int compare_figures(Figure a, Figure b) {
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
