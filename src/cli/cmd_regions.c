/* mpiprof regions: the model's own timers, with the MPI calls inside them. */
#include "cli/records.h"
#include "report/model/labels.h"
#include "report/views/banner/banner.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Summary *summary;
    RegionRows rows;
    bool flat;
} View;

static double if_recorded(const View *view, Absent need, double value) {
    return view->summary->profile->absent & need ? NAN : value;
}

static void time_fields(Records *records, const View *view, const RegionRow *row) {
    const RegionTotals *totals = &row->totals;
    field_count(records, "entries", totals->entries);
    field_seconds(records, "inclusive_s", row->inclusive.sum);
    field_real(records, "inclusive_percent",
               100 * ratio(row->inclusive.sum, view->summary->run.sum));
    field_seconds(records, "exclusive_s", row->exclusive.sum);
    field_real(records, "exclusive_percent",
               100 * ratio(row->exclusive.sum, view->summary->run.sum));
    field_seconds(records, "mean_entry_s", ratio(row->inclusive.sum, (double)totals->entries));
    field_seconds(records, "stddev_entry_s",
                  if_recorded(view, ABSENT_SPREAD, region_deviation_ns(row)));
    field_seconds(records, "shortest_entry_s",
                  if_recorded(view, ABSENT_SPREAD, (double)totals->shortest_ns));
    field_seconds(records, "longest_entry_s",
                  if_recorded(view, ABSENT_SPREAD, (double)totals->longest_ns));
}

static void balance_fields(Records *records, const Spread *time) {
    field_count(records, "ranks", time->ranks);
    field_seconds(records, "min_rank_s", (double)time->least);
    field_count(records, "min_rank", (uint64_t)time->least_rank);
    field_seconds(records, "mean_rank_s", spread_mean(time));
    field_seconds(records, "max_rank_s", (double)time->most);
    field_count(records, "max_rank", (uint64_t)time->most_rank);
    field_real(records, "max_over_min",
               time->least ? (double)time->most / (double)time->least : NAN);
    field_real(records, "unbal_percent", 100 * ratio(spread_excess(time), spread_mean(time)));
}

static void count_and_share(Records *records, const char *name, uint64_t part, uint64_t whole) {
    field_count(records, name, part);
    field_real(records, brief("%s_percent", name).text, 100 * ratio((double)part, (double)whole));
}

static void mpi_fields(Records *records, const View *view, const RegionRow *row) {
    const Cell *mpi = &row->mpi, *all = &view->summary->total;
    field_count(records, "mpi_calls", mpi->calls);
    field_seconds(records, "mpi_s", (double)mpi->time_ns);
    field_real(records, "mpi_percent", 100 * ratio((double)mpi->time_ns, (double)all->time_ns));
    field_seconds(records, "wait_s", if_recorded(view, ABSENT_WAITING, (double)mpi->wait_ns));
    field_real(
        records, "wait_percent",
        if_recorded(view, ABSENT_WAITING, 100 * ratio((double)mpi->wait_ns, (double)all->wait_ns)));
    count_and_share(records, "messages_sent", mpi->messages_sent, all->messages_sent);
    count_and_share(records, "bytes_sent", mpi->bytes_sent, all->bytes_sent);
    field_count(records, "messages_received", mpi->messages_received);
    field_count(records, "bytes_received", mpi->bytes_received);
    field_real(records, "mean_length", ratio((double)mpi->bytes_sent, (double)mpi->messages_sent));
    field_real(records, "bytes_per_s", 1e9 * ratio((double)mpi->bytes_sent, (double)mpi->time_ns));
    count_and_share(records, "reductions", row->reductions, view->summary->reductions);
}

static void region_fields(Records *records, void *context, size_t index) {
    const View *view = context;
    Profile *profile = view->summary->profile;
    const RegionRow *row = index == HEADINGS ? &(RegionRow){0} : &view->rows.items[index];
    const char *name = index == HEADINGS ? "" : profile->regions.items[row->region].name;
    field_text(records, "region",
               view->flat || index == HEADINGS ? name : region_label(profile, row->region));
    field_text(records, "name", name);
    field_count(records, "depth", row->depth);
    time_fields(records, view, row);
    balance_fields(records, &row->inclusive);
    mpi_fields(records, view, row);
    field_seconds(records, "cpu_s", row->totals.cpu_ns ? (double)row->totals.cpu_ns : NAN);
    field_count(records, "peak_growth_bytes", row->totals.peak_growth_bytes);
    field_count(records, "flops", row->totals.flops);
    field_count(records, "misnested", row->totals.misnested);
}

static int run(const Arguments *arguments) {
    Format format = option_format(arguments);
    uint64_t depth = option_count(arguments, "depth", 0);
    Profile *profile = cli_open(arguments->operands[0]);
    Summary *summary = summary_of(profile);
    cli_check(profile, summary);
    cli_warn_if_partial(profile);
    View view = {.summary = summary, .flat = option_text(arguments, "flat")};
    VEC_EACH (row, *(view.flat ? &summary->regions.by_name : &summary->regions.tree))
        if (!depth || row->depth < depth)
            *VEC_ADD(view.rows) = *row;
    if (format != FORMAT_TEXT)
        print_records(format, view.rows.count, region_fields, &view);
    else if (view.rows.count)
        banner_print_regions(summary, &view.rows, stdout);
    else
        puts("This profile has no regions. `mpiprof tree` shows MPI time by the program's "
             "functions.");
    free(view.rows.items);
    summary_free(summary);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_regions = {
    .name = "regions",
    .usage = "FILE [OPTION]...",
    .summary = "show the model's timers, with the MPI time and traffic inside each",
    .options = (const Option[]){{"flat", NULL, "one row for each name, whatever its parents", 0},
                                {"depth", "N", "only the first N levels (default all)", 0},
                                FORMAT_OPTION,
                                {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
