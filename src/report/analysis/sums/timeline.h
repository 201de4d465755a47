/* The course of a run from the end of MPI_Init, in equal slices, from the ranks' readings. */
#ifndef MPIPROF_TIMELINE_H
#define MPIPROF_TIMELINE_H

#include "report/model/parcel.h"

enum { TIMELINE_SLICES = 20, TIMELINE_QUARTER = TIMELINE_SLICES / 4 };

/* A spread has only the ranks that were measured in the slice. */
typedef struct {
    Spread mpi_ns;     /* as if the rank had been recorded throughout the slice */
    Spread peak_bytes; /* of resident memory, which is also read during a pause */
    double calls, bytes_sent, paused_ns;
    double lasting_calls, lasting_bytes; /* of the ranks that still make calls late in the run */
    uint32_t paused_ranks;               /* left out of mpi_ns; any others that are have ended */
} Slice;

typedef struct {
    uint64_t span_ns;
    uint64_t coarsest_ns; /* the longest time between two readings of a rank */
    Slice slices[TIMELINE_SLICES];
} Timeline;

/* A rank's resident memory after each quarter of the run. */
typedef struct {
    uint64_t bytes[4];
} MemoryCourse;

Timeline timeline_new(const Profile *profile);
MemoryCourse timeline_add_rank(Timeline *timeline, const Rank *rank, const RankDetail *detail);
void timeline_join(Timeline *timeline, Parcel *parcel);

#endif
