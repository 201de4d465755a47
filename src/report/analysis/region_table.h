/* Regions merged over ranks, with the MPI calls made inside them. */
#ifndef MPIPROF_REGION_TABLE_H
#define MPIPROF_REGION_TABLE_H

#include "report/model/parcel.h"

/* All but `exclusive` includes the region's children. Spreads cover the ranks that entered it.
 * They and `mpi` hold the times of ranks, where `totals` sums over threads. */
typedef struct {
    Id region; /* in a row by name: the first with that name */
    uint32_t depth;
    RegionTotals totals; /* summed over ranks, but for the largest peak_growth_bytes */
    Spread inclusive, exclusive;
    Cell mpi;
    uint64_t reductions;
} RegionRow;

typedef VEC(RegionRow) RegionRows;

/* After region_table_finish() both leave out regions that no rank entered. */
typedef struct {
    RegionRows tree;          /* each parent before its children, and siblings by time */
    RegionRows by_name;       /* by time */
    uint64_t gstats_total_ns; /* what GSTATS divides by: its timer 0 on the first rank; or 0 */
    struct RegionWork *work;
} RegionTable;

RegionTable region_table_new(const Profile *profile);
void region_table_add_rank(RegionTable *table, const RankDetail *detail);
void region_table_join(RegionTable *table, Parcel *parcel);
void region_table_finish(RegionTable *table);
void region_table_free(RegionTable *table);

#endif
