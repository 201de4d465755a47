#include "report/views/print/regions.h"

enum { DEEPEST_INDENT = 12 };

/* A timer may also run during MPI_Init, which is no part of the run. */
static Figure share_of_run(const Summary *summary, const Spread *time) {
    return as_percent(fmin(time->sum, summary->run.sum), summary->run.sum);
}

/* In a run that was cut short, a region's clock may have been read before its last calls. */
static Figure share_of_region(const RegionRow *row, uint64_t ns) {
    return as_percent(fmin((double)ns, row->inclusive.sum), row->inclusive.sum);
}

/* As in GSTATS, the mean also counts the ranks that never entered the region. */
static Figure unbalance(const Summary *summary, Spread time) {
    double total_ns = (double)(summary->regions.gstats_total_ns ?: summary->run.most);
    time.ranks = summary->run.ranks;
    return as_percent(fmin(spread_excess(&time), total_ns), total_ns);
}

static void set_times(Grid *grid, const Summary *summary, const RegionRow *row) {
    const RegionTotals *totals = &row->totals;
    const Spread *time = &row->inclusive;
    bool has_spread = !(summary->profile->absent & ABSENT_SPREAD);
    grid_set(grid, "entries", as_count(totals->entries));
    grid_set(grid, "inclusive_s", as_time(time->sum));
    grid_set(grid, "inclusive_percent", share_of_run(summary, time));
    grid_set(grid, "per_rank_s", as_time(ratio(time->sum, summary->run.ranks)));
    grid_set(grid, "exclusive_s", as_time(row->exclusive.sum));
    grid_set(grid, "exclusive_percent", share_of_run(summary, &row->exclusive));
    grid_set(grid, "mean_exclusive_s", as_time(spread_mean(&row->exclusive)));
    grid_set(grid, "mean_entry_s", as_time(ratio(totals->time_ns, totals->entries)));
    grid_set(grid, "stddev_entry_s",
             known_if(has_spread, as_time(deviation_of(row->totals.entries, row->totals.time_ns,
                                                       row->totals.time_squares))));
    grid_set(grid, "shortest_entry_s", known_if(has_spread, as_time(totals->shortest_ns)));
    grid_set(grid, "longest_entry_s", known_if(has_spread, as_time(totals->longest_ns)));
    Figure factor = as_real(UNIT_RATIO, ratio(time->most, time->least));
    grid_set(grid, "max_over_min", dash_unless(time->least, known_if(time->least, factor)));
    grid_set(grid, "unbal_percent", unbalance(summary, *time));
}

static void set_calls(Grid *grid, const Summary *summary, const RegionRow *row) {
    const Cell *mpi = &row->mpi, *all = &summary->total;
    bool waits = !(summary->profile->absent & ABSENT_WAITING);
    grid_set(grid, "mpi_percent", as_percent(mpi->time_ns, all->time_ns));
    grid_set(grid, "mpi_within", share_of_region(row, mpi->time_ns));
    grid_set(grid, "wait_percent", known_if(waits, as_percent(mpi->wait_ns, all->wait_ns)));
    grid_set(grid, "wait_within", known_if(waits, share_of_region(row, mpi->wait_ns)));
    grid_set(grid, "messages_sent_percent", as_percent(mpi->messages_sent, all->messages_sent));
    grid_set(grid, "bytes_sent_percent", as_percent(mpi->bytes_sent, all->bytes_sent));
    grid_set(grid, "mean_length", as_real(UNIT_BYTES, ratio(mpi->bytes_sent, mpi->messages_sent)));
    grid_set(grid, "bytes_per_s",
             as_real(UNIT_BYTES_PER_S, 1e9 * ratio(mpi->bytes_sent, mpi->time_ns)));
    grid_set(grid, "reductions", as_count(row->reductions));
    grid_set(grid, "reductions_percent", as_percent(row->reductions, summary->reductions));
}

static void set_resources(Grid *grid, const Profile *profile, const RegionRow *row) {
    const RegionTotals *totals = &row->totals;
    double cpu_ns = totals->cpu_ns, flop_rate = 1e9 * ratio(totals->flops, row->inclusive.most);
    grid_set(grid, "cpu_s", known_if(cpu_ns, as_time(cpu_ns)));
    grid_set(grid, "mean_cpu_s", dash_unless(cpu_ns, as_time(ratio(cpu_ns, row->inclusive.ranks))));
    if (profile_records(profile, QUANTITY_REGION_peak_growth_bytes))
        grid_set(grid, "peak_growth_bytes", as_whole(UNIT_BYTES, totals->peak_growth_bytes));
    if (profile_records(profile, QUANTITY_REGION_flops)) {
        grid_set(grid, "flops", dash_unless(totals->flops, as_count(totals->flops)));
        grid_set(grid, "flops_per_s", dash_unless(totals->flops, as_real(UNIT_COUNT, flop_rate)));
    }
    grid_set(grid, "misnested", dash_unless(totals->misnested, as_count(totals->misnested)));
}

Figure region_row_name(const Profile *profile, const RegionRow *row) {
    return as_indented(profile->regions.items[row->region].name, row->depth, DEEPEST_INDENT);
}

void grid_add_region(Grid *grid, const Summary *summary, const RegionRow *row) {
    const Region *region = &summary->profile->regions.items[row->region];
    grid_set_sum(grid, summary->profile, (Sum){row->mpi, row->inclusive});
    grid_set(grid, "id", as_id(row->region));
    grid_set(grid, "parent", as_id(region->parent));
    grid_set(grid, "name", region_row_name(summary->profile, row));
    grid_set(grid, "depth", as_count(row->depth));
    set_times(grid, summary, row);
    set_calls(grid, summary, row);
    set_resources(grid, summary->profile, row);
    grid_end_row(grid);
}
