#include "report/views/print/counters.h"

#include "base/events.h"

#include <stdlib.h>
#include <string.h>

/* Layouts and lists of columns give some characters a meaning. */
static const char *column_name(Profile *profile, const char *counter, const char *suffix) {
    char *name = format_text("%s%s", *counter ? counter : "_", suffix);
    for (char *at = name; (at = strpbrk(at, "|=,<>^"));)
        *at = '_';
    const char *kept = profile_text(profile, name);
    free(name);
    return kept;
}

static void add_column(CounterColumns *columns, unsigned aspects, CounterColumn column,
                       const char *suffix) {
    column.name = column_name(columns->profile, column.name, suffix);
    if (aspects & column.aspect)
        *VEC_ADD(columns->all) = column;
}

CounterColumns counter_columns(Profile *profile, unsigned aspects) {
    CounterColumns columns = {.profile = profile, .pair = ipc_pair(profile)};
    if (counts_include_mpi(profile))
        aspects &= SHOWS_OUTSIDE;
    for (CounterAspect aspect = SHOWS_OUTSIDE; aspect <= SHOWS_COUNTED; aspect *= 2) {
        const char *suffix = aspect == SHOWS_OUTSIDE  ? ""
                             : aspect == SHOWS_IN_MPI ? "_mpi"
                                                      : "_counted_percent";
        for (Id id = 0; id < profile->counters.count; id++)
            add_column(&columns, aspects, (CounterColumn){profile->counters.items[id], id, aspect},
                       suffix);
        if (columns.pair.cycles != NO_ID && aspect != SHOWS_COUNTED)
            add_column(&columns, aspects, (CounterColumn){"ipc", NO_ID, aspect}, suffix);
    }
    return columns;
}

CounterColumns region_counter_columns(Profile *profile, unsigned aspects) {
    CounterColumns columns = counter_columns(profile, aspects);
    size_t kept = 0;
    VEC_EACH (column, columns.all)
        if (strcmp(column->name, FLOPS_COUNTER) != 0)
            columns.all.items[kept++] = *column;
    columns.all.count = kept;
    return columns;
}

static bool is_time(const Profile *profile, Id counter) {
    return event_meaning(profile->counters.items[counter]) == COUNTS_NS;
}

const char *count_text(Profile *profile, Id counter, double count, bool is_estimate) {
    Brief number = counter == NO_ID ? (count < 100 ? brief("%.2f", count) : human_count(count))
                   : is_time(profile, counter) ? human_time(count)
                                               : human_count(round(count));
    return profile_format(profile, "%s%s", is_estimate ? "~" : "", number.text);
}

static Figure count_figure(Profile *profile, Id counter, const CountSum *sum) {
    if (!count_is_known(sum))
        return (Figure){0};
    Figure figure = as_count(count_value(sum));
    figure.text = count_text(profile, counter, figure.real, count_is_estimate(sum));
    return figure;
}

static Figure ratio_figure(Profile *profile, double ipc, bool is_estimate) {
    Figure figure = as_real(UNIT_RATIO, ipc);
    figure.text = isnan(ipc) ? NULL : count_text(profile, NO_ID, ipc, is_estimate);
    return figure;
}

static const CountSum *side_of(const CounterSum *sum, bool in_mpi) {
    return in_mpi ? &sum->in_mpi : &sum->outside;
}

static bool ipc_is_estimate(IpcPair pair, const CounterSum *sums, bool in_mpi) {
    return count_is_estimate(side_of(&sums[pair.cycles], in_mpi)) ||
           count_is_estimate(side_of(&sums[pair.instructions], in_mpi));
}

Figure ipc_figure(Profile *profile, IpcPair pair, const CounterSum *sums, bool in_mpi) {
    return ratio_figure(profile, ipc_of(pair, sums, in_mpi), ipc_is_estimate(pair, sums, in_mpi));
}

static Figure counted_share(const CounterSum *sum) {
    CountSum whole = count_sum_whole(sum);
    return as_real(UNIT_PERCENT,
                   100 * (1 - ratio((double)whole.missed_ns, (double)whole.enabled_ns)));
}

Figure counter_figure(const CounterColumns *columns, const CounterColumn *column,
                      const CounterSum *sums) {
    bool in_mpi = column->aspect == SHOWS_IN_MPI;
    if (column->counter == NO_ID)
        return ipc_figure(columns->profile, columns->pair, sums, in_mpi);
    const CounterSum *sum = &sums[column->counter];
    if (!sum->parts)
        return (Figure){0};
    if (column->aspect == SHOWS_COUNTED)
        return counted_share(sum);
    Figure figure = count_figure(columns->profile, column->counter, side_of(sum, in_mpi));
    if (columns->in_full && figure.type && !is_time(columns->profile, column->counter))
        figure.text = profile_format(columns->profile, "%s%s", *figure.text == '~' ? "~" : "",
                                     grouped_digits(figure.whole).text);
    return figure;
}

static Brief field_of(const CounterColumn *column) {
    return brief("counter %u %u", column->counter, column->aspect);
}

const char *counter_layout(const CounterColumns *columns) {
    const char *layout = "";
    VEC_EACH (column, columns->all)
        layout = profile_format(columns->profile, "%s|%s=%s", layout, column->name,
                                field_of(column).text);
    return layout;
}

void grid_set_counters(Grid *grid, const CounterColumns *columns, const CounterSum *sums) {
    VEC_EACH (column, columns->all)
        grid_set(grid, field_of(column).text, counter_figure(columns, column, sums));
}

static void set_spread(Grid *grid, Profile *profile, Id counter, const Spread *spread,
                       bool is_estimate) {
    static const char *const fields[] = {"min", "mean", "max"};
    const uint64_t values[] = {spread->least, whole_number(spread_mean(spread) + 0.5),
                               spread->most};
    for (size_t i = 0; i < LENGTH(fields); i++) {
        Figure figure = counter == NO_ID ? as_real(UNIT_RATIO, (double)values[i] / IPC_SCALE)
                                         : as_count(values[i]);
        figure.text = count_text(profile, counter, figure.real, is_estimate);
        grid_set(grid, fields[i], known_if(spread->ranks, figure));
    }
    grid_set(grid, "ranks", as_count(spread->ranks));
    grid_set(grid, "min_rank", known_if(spread->ranks, as_id((Id)spread->least_rank)));
    grid_set(grid, "max_rank", known_if(spread->ranks, as_id((Id)spread->most_rank)));
}

static void add_counter(Grid *grid, Profile *profile, const Counters *counters, Id id) {
    const CounterSum *sum = &counters->whole[id];
    CountSum whole = count_sum_whole(sum);
    bool is_split = !counts_include_mpi(profile);
    Figure outside = count_figure(profile, id, &sum->outside);
    Figure in_mpi = count_figure(profile, id, &sum->in_mpi);
    if (outside.type && in_mpi.type)
        whole = (CountSum){outside.whole + in_mpi.whole, whole.enabled_ns, whole.missed_ns, 0};
    grid_set(grid, "counter", as_text(profile->counters.items[id]));
    grid_set(grid, "unit", as_text(is_time(profile, id) ? "ns" : "events"));
    grid_set(grid, "total", count_figure(profile, id, &whole));
    grid_set(grid, "outside_mpi", known_if(is_split, outside));
    grid_set(grid, "in_mpi", known_if(is_split, in_mpi));
    grid_set(grid, "counted_percent", known_if(is_split, counted_share(sum)));
    set_spread(grid, profile, id, &counters->over_ranks[id], count_is_estimate(&sum->outside));
    grid_end_row(grid);
}

static void add_ipc(Grid *grid, Profile *profile, const Counters *counters) {
    IpcPair pair = counters->pair;
    bool is_split = !counts_include_mpi(profile);
    CounterSum both[] = {{.outside = count_sum_whole(&counters->whole[pair.instructions])},
                         {.outside = count_sum_whole(&counters->whole[pair.cycles])}};
    grid_set(grid, "counter", as_text(IPC_NAME));
    grid_set(grid, "unit", as_text("ratio"));
    grid_set(grid, "total", ipc_figure(profile, (IpcPair){0, 1}, both, false));
    grid_set(grid, "outside_mpi",
             known_if(is_split, ipc_figure(profile, pair, counters->whole, false)));
    grid_set(grid, "in_mpi", known_if(is_split, ipc_figure(profile, pair, counters->whole, true)));
    grid_set(grid, "counted_percent", dash_unless(false, (Figure){0}));
    set_spread(grid, profile, NO_ID, &counters->ipc, ipc_is_estimate(pair, counters->whole, false));
    grid_end_row(grid);
}

void grid_add_counters(Grid *grid, Profile *profile, const Counters *counters) {
    for (Id id = 0; id < profile->counters.count; id++)
        if (counters->whole[id].parts)
            add_counter(grid, profile, counters, id);
    if (counters->pair.cycles != NO_ID)
        add_ipc(grid, profile, counters);
}

const char *counters_caveat(const Counters *counters) {
    for (size_t i = 0; i < counters->profile->counters.count; i++)
        if (count_sum_whole(&counters->whole[i]).missed_ns)
            return "A count with ~ is an estimate: the processor had too few counters, so the "
                   "event "
                   "was multiplexed, and its count is scaled up from the time when it was counted.";
    return NULL;
}
