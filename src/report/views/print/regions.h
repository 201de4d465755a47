/* A region's figures by name, for every table that has regions. */
#ifndef MPIPROF_PRINT_REGIONS_H
#define MPIPROF_PRINT_REGIONS_H

#include "report/analysis/summary.h"
#include "report/views/print/grid.h"

/* The layout for scripts. Whoever adds a row sets its `region` first. */
#define REGION_COLUMNS                                                                             \
    "region|name|depth|entries|inclusive_s|inclusive_percent|exclusive_s|exclusive_percent|"       \
    "mean_entry_s|stddev_entry_s|shortest_entry_s|longest_entry_s|ranks|min_rank_s|min_rank|"      \
    "mean_rank_s|max_rank_s|max_rank|max_over_min|unbal_percent|mpi_calls=calls|mpi_s=time_s|"     \
    "mpi_percent|wait_s|wait_percent|messages_sent|messages_sent_percent|bytes_sent|"              \
    "bytes_sent_percent|messages_received|bytes_received|mean_length|bytes_per_s|reductions|"      \
    "reductions_percent|cpu_s|peak_growth_bytes|flops|misnested"

/* Adds a row. The columns of `mpiprof table` describe the MPI calls within the region, but those
 * of the spread over ranks describe its own time. */
void grid_add_region(Grid *grid, const Summary *summary, const RegionRow *row);

Figure region_row_name(const Profile *profile, const RegionRow *row); /* indented by its depth */

#endif
