/* The data of the binding's card and of the Counters view. */
#include "report/views/html/page_data.h"
#include "report/views/print/binding.h"
#include "report/views/print/counters.h"

#include <stdlib.h>

enum { MOST_COUNTER_GROUPS = 4096 };

RankCounters rank_counters_new(const Profile *profile) {
    unsigned shift = grouping_shift(profile->ranks.count, MOST_COUNTER_GROUPS);
    size_t groups = (profile->ranks.count + ((size_t)1 << shift) - 1) >> shift;
    return (RankCounters){profile->counters.count, groups, shift,
                          allocate(groups * profile->counters.count, sizeof(CounterSum))};
}

static CounterSum *group_of(const RankCounters *ranks, size_t group) {
    return ranks->sums + group * ranks->counters;
}

void rank_counters_add_rank(RankCounters *ranks, const RankDetail *detail) {
    counter_row_add_rank(group_of(ranks, (size_t)detail->rank >> ranks->shift), detail);
}

/* Each figure is an array of its value and, if that is an estimate, a 1. */
static void put_row(Json *json, const CounterColumns *columns, const CounterSum *sums) {
    json_open(json, NULL, '[');
    VEC_EACH (column, columns->all) {
        Figure figure = counter_figure(columns, column, sums);
        json_open(json, NULL, '[');
        json_put(json, NULL, figure);
        if (figure.text && *figure.text == '~')
            json_put(json, NULL, as_count(1));
        json_close(json, ']');
    }
    json_close(json, ']');
}

static void put_counters(Json *json, const RankCounters *ranks, const Summary *summary) {
    Profile *profile = summary->profile;
    const Counters *counters = &summary->counters;
    CounterColumns columns = counter_columns(profile, SHOWS_OUTSIDE | SHOWS_IN_MPI);
    json_open(json, "counters", '{');
    json_put(json, "include_mpi", as_flag(counts_include_mpi(profile)));
    json_put(json, "caveat", as_text(counters_caveat(counters) ?: ""));
    Grid grid = grid_within(json, "totals", COUNTER_FIELDS);
    grid_add_counters(&grid, profile, counters);
    grid_end(&grid);
    grid = grid_within(json, "columns", "counter|in_mpi");
    VEC_EACH (column, columns.all)
        GRID_PUT(
            &grid,
            as_text(column->counter == NO_ID ? IPC_NAME : profile->counters.items[column->counter]),
            as_count(column->aspect == SHOWS_IN_MPI));
    grid_end(&grid);
    json_open(json, "regions", '[');
    VEC_EACH (row, summary->regions.tree)
        put_row(json, &columns, counters_row(counters, counters->inclusive, row->region));
    json_close(json, ']');
    json_put(json, "width", as_count(UINT64_C(1) << ranks->shift));
    json_open(json, "ranks", '[');
    for (size_t group = 0; group < ranks->groups; group++)
        put_row(json, &columns, group_of(ranks, group));
    json_close(json, ']');
    json_close(json, '}');
    free(columns.all.items);
}

void put_hardware_views(Json *json, const RankCounters *ranks, const Summary *summary) {
    Grid grid = grid_within(json, "binding",
                            "first_node|nodes|ranks|rank_threads|rank_cores|used_cores|given_cores|"
                            "node_cores|node_cpus|max_rank_threads|max_rank_cores|remark");
    grid_add_node_kinds(&grid, summary->profile, &summary->binding);
    grid_end(&grid);
    if (ranks->counters)
        put_counters(json, ranks, summary);
}
