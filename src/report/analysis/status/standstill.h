/* What each rank of an unfinished job was doing when its record stopped. */
#ifndef MPIPROF_STANDSTILL_H
#define MPIPROF_STANDSTILL_H

#include "report/analysis/status/sightings.h"

/* A stretch of one of the Standstill's arrays. */
typedef struct {
    size_t first, count;
} Range;

typedef struct {
    Range positions, pending, collectives, sightings;
} RankSlices;

typedef struct {
    Profile *profile;
    VEC(RankSlices) ranks;
    VEC(Position) positions; /* of the threads that have called MPI, and may do so again */
    VEC(PendingRequest) pending;
    VEC(CollectiveCount) collectives;
    Sightings sightings; /* each rank's in the order of their threads */
} Standstill;

/* Scans the profile, which must have its sites. Free `job` also if that fails. */
bool standstill_read(Standstill *job, Profile *profile);
void standstill_free(Standstill *job);

#define SLICE_EACH(item, vec, slice)                                                               \
    for (const __typeof__(*(vec).items) *item = (slice).count ? (vec).items + (slice).first        \
                                                              : NULL;                              \
         item && item < (vec).items + (slice).first + (slice).count; item++)

/* NULL if the thread is in MPI, or was not seen since it left. */
const Sighting *sighting_of(const Standstill *job, int32_t rank, uint32_t thread);

/* Of the thread that has been longest where it is, preferring one in MPI; NULL if there is none. */
const Position *main_position(const Standstill *job, int32_t rank);

/* Whether the rank is in MPI_Finalize or past it, and so will never communicate again. */
bool has_finalized(const Standstill *job, int32_t rank);

/* "MPI_Recv at halo.c:12", as a profile_text(). */
const char *call_label(Profile *profile, Id path);

#endif
