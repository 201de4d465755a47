/* The detail of an IPM log. A rank's summary comes only with its detail there, so the log is read
 * once and kept in this form, which takes about a third of the room of its text. */
#ifndef MPIPROF_IPM_DETAIL_H
#define MPIPROF_IPM_DETAIL_H

#include "report/formats/ipm/ipm.h"

typedef struct {
    Id path, region;
    int32_t partner;
    uint32_t size; /* bin */
} IpmKey;

typedef struct {
    IpmKey key;
    uint64_t calls, time_ns, shortest_ns, longest_ns, bytes;
} IpmEntry;

/* A rank's parts of the arrays. */
typedef struct {
    int32_t rank;
    size_t first_entry, entry_count, first_region, region_count;
} IpmTask;

typedef struct {
    VEC(IpmTask) tasks;
    VEC(IpmEntry) entries;
    VEC(RegionTotals) regions;
    VEC(IpmTraffic) traffic; /* by path */
} IpmDetail;

/* Takes over `detail`. */
DetailSource ipm_detail_source(IpmDetail *detail);

#endif
