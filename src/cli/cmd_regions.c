/* mpiprof regions: the model's own timers, with the MPI calls inside them. */
#include "cli/cli.h"
#include "report/model/labels.h"
#include "report/views/banner/banner.h"
#include "report/views/print/regions.h"

#include <stdlib.h>

static void print_for_scripts(const Summary *summary, const RegionRows *rows, bool flat,
                              Format format) {
    Grid grid = grid_start(
        stdout, format,
        "region|name|depth|entries|inclusive_s|inclusive_percent|exclusive_s|exclusive_percent|"
        "mean_entry_s|stddev_entry_s|shortest_entry_s|longest_entry_s|ranks|min_rank_s|min_rank|"
        "mean_rank_s|max_rank_s|max_rank|max_over_min|unbal_percent|mpi_calls=calls|mpi_s=time_s|"
        "mpi_percent|wait_s|wait_percent|messages_sent|messages_sent_percent|bytes_sent|"
        "bytes_sent_percent|messages_received|bytes_received|mean_length|bytes_per_s|reductions|"
        "reductions_percent|cpu_s|peak_growth_bytes|flops|misnested");
    VEC_EACH (row, *rows) {
        grid_set(&grid, "region",
                 as_text(flat ? summary->profile->regions.items[row->region].name
                              : region_label(summary->profile, row->region)));
        grid_add_region(&grid, summary, row);
    }
    grid_end(&grid);
}

static int run(const Arguments *arguments) {
    Format format = option_format(arguments);
    uint64_t depth = option_count(arguments, "depth", 0);
    bool flat = option_text(arguments, "flat");
    Summary *summary = cli_summarise(arguments->operands[0]);
    Profile *profile = summary->profile;
    cli_warn_if_partial(profile);
    RegionRows rows = {0};
    VEC_EACH (row, *(flat ? &summary->regions.by_name : &summary->regions.tree))
        if (!depth || row->depth < depth)
            *VEC_ADD(rows) = *row;
    if (format != FORMAT_TEXT)
        print_for_scripts(summary, &rows, flat, format);
    else if (rows.count)
        banner_print_regions(summary, &rows, stdout);
    else
        puts("This profile has no regions. `mpiprof tree` shows MPI time by the program's "
             "functions.");
    free(rows.items);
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
