/* A region's figures by name, for every table that has regions. */
#ifndef MPIPROF_PRINT_REGIONS_H
#define MPIPROF_PRINT_REGIONS_H

#include "report/analysis/summary.h"
#include "report/views/print/grid.h"

/* Adds a row. The columns of `mpiprof table` describe the MPI calls within the region, but those
 * of the spread over ranks describe its own time. */
void grid_add_region(Grid *grid, const Summary *summary, const RegionRow *row);

#endif
