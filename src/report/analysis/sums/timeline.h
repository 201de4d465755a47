/* The course of a run from the end of MPI_Init, in equal slices, from the ranks' readings. */
#ifndef MPIPROF_TIMELINE_H
#define MPIPROF_TIMELINE_H

#include "report/model/profile.h"
#include "report/model/spread.h"

enum { TIMELINE_SLICES = 20, TIMELINE_QUARTER = TIMELINE_SLICES / 4 };

typedef struct {
    Spread mpi_ns;
    Spread resident_bytes; /* at the slice's end */
    double calls, bytes_sent;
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

#endif
