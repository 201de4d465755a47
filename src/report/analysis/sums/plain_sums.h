/* Each rank's totals as `mpiprof table` has them: summed over its threads, with MPI_Init. */
#ifndef MPIPROF_PLAIN_SUMS_H
#define MPIPROF_PLAIN_SUMS_H

#include "report/model/parcel.h"

typedef struct {
    uint64_t calls, time_ns, wait_ns, messages_sent, bytes_sent, bytes_received;
    uint64_t activity_ns[ACTIVITY_COUNT];
    uint64_t rank_io_ns; /* the part of its time in I/O that held the rank up */
} PlainSums;

/* All of these take an array by rank. */
void plain_sums_add_rank(PlainSums *sums, const Profile *profile, const RankDetail *detail);
void plain_sums_join(PlainSums *sums, Parcel *parcel);

#endif
