/* mpiprof regions: the model's own timers, with the MPI calls inside them. */
#include "cli/cli.h"
#include "report/model/labels.h"
#include "report/views/print/counters.h"
#include "report/views/print/regions.h"

#include <stdlib.h>

static void add_row(Grid *grid, const Summary *summary, const CounterColumns *columns,
                    const RegionRow *row, bool flat) {
    const Counters *counters = &summary->counters;
    if (columns->all.count)
        grid_set_counters(
            grid, columns,
            counters_row(counters, flat ? counters->by_name : counters->inclusive, row->region));
    grid_add_region(grid, summary, row);
}

static void print_for_scripts(const Summary *summary, const RegionRows *rows, bool flat,
                              Format format) {
    CounterColumns columns = region_counter_columns(summary->profile, SHOWS_ALL);
    Grid grid = grid_start(
        stdout, format,
        profile_format(summary->profile, "%s%s", REGION_COLUMNS, counter_layout(&columns)));
    VEC_EACH (row, *rows) {
        grid_set(&grid, "region",
                 as_text(flat ? summary->profile->regions.items[row->region].name
                              : region_label(summary->profile, row->region)));
        add_row(&grid, summary, &columns, row, flat);
    }
    grid_end(&grid);
    free(columns.all.items);
}

/* The columns that only some programs fill are there if any row needs them. */
static void print_for_people(const Summary *summary, const RegionRows *rows, bool flat) {
    CounterColumns columns = region_counter_columns(summary->profile, SHOWS_OUTSIDE);
    RegionTotals any = {0};
    VEC_EACH (row, *rows)
        region_totals_add(&any, &row->totals);
    char *layout = format_text(
        "<Region=name|Entries=entries|Max time=max_rank_s|Max/min=max_over_min|"
        "Of run=inclusive_percent|Excl=exclusive_percent|UNBAL=unbal_percent|MPI=mpi_within|"
        "Waiting=wait_within|Messages=messages_sent|Length=mean_length|Reduct=reductions%s%s%s%s",
        any.flops ? "|Flop=flops|Flop/s=flops_per_s" : "",
        any.peak_growth_bytes ? "|Growth=peak_growth_bytes" : "",
        any.misnested ? "|Misnested=misnested" : "", counter_layout(&columns));
    Grid grid = grid_start(stdout, FORMAT_TEXT, layout);
    VEC_EACH (row, *rows)
        add_row(&grid, summary, &columns, row, flat);
    grid_end(&grid);
    free(columns.all.items);
    free(layout);
}

/* Keeps those that take `least_ns` on some rank, and whose parents do. Returns how many it drops.
 */
static size_t drop_small(RegionRows *rows, double least_ns) {
    size_t count = rows->count;
    uint32_t deepest = UINT32_MAX;
    rows->count = 0;
    for (size_t i = 0; i < count; i++) {
        RegionRow row = rows->items[i];
        if (row.depth > deepest)
            continue;
        bool is_small = (double)row.inclusive.most < least_ns;
        deepest = is_small ? row.depth : UINT32_MAX;
        if (!is_small)
            rows->items[rows->count++] = row;
    }
    return count - rows->count;
}

static int run(const Arguments *arguments) {
    enum { SCREENFUL = 40 };
    Format format = option_format(arguments);
    uint64_t depth = option_count(arguments, "depth", 0);
    double least_percent = option_real(arguments, "threshold", 0);
    bool flat = option_text(arguments, "flat");
    Summary *summary = cli_summarise(arguments->operands[0]);
    Profile *profile = summary->profile;
    cli_warn_if_partial(profile);
    RegionRows rows = {0};
    VEC_EACH (row, *(flat ? &summary->regions.by_name : &summary->regions.tree))
        if (!depth || row->depth < depth)
            *VEC_ADD(rows) = *row;
    if (format == FORMAT_TEXT && rows.count > SCREENFUL && !option_text(arguments, "threshold"))
        least_percent = 1;
    size_t dropped = drop_small(&rows, least_percent / 100 * (double)summary->run.most);
    if (format != FORMAT_TEXT)
        print_for_scripts(summary, &rows, flat, format);
    else if (rows.count)
        print_for_people(summary, &rows, flat);
    else if (!dropped)
        puts("This profile has no regions. `mpiprof tree` shows MPI time by the program's "
             "functions.");
    if (format == FORMAT_TEXT && dropped)
        printf("... and %s region%s under %g%% of the run; --threshold 0 shows all\n",
               grouped_digits(dropped).text, dropped == 1 ? "" : "s", least_percent);
    free(rows.items);
    summary_free(summary);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_regions = {
    .name = "regions",
    .usage = "FILE [OPTION]...",
    .summary = "show the model's timers, with the MPI time and traffic inside each",
    .options =
        (const Option[]){{"flat", NULL, "one row for each name, whatever its parents", 0},
                         {"depth", "N", "only the first N levels (default all)", 0},
                         {"threshold", "PERCENT",
                          "hide regions with less of the run (1 in text of over 40 rows)", 0},
                         FORMAT_OPTION,
                         {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
