/* Where the ranks of an unfinished job are, and what holds them up. */
#ifndef MPIPROF_STATUS_H
#define MPIPROF_STATUS_H

#include "report/analysis/ending.h"

#include <stdio.h>

/* A stretch of one of the Status's arrays. */
typedef struct {
    size_t first, count;
} Slice;

typedef struct {
    Slice positions, pending, collectives;
} RankStatus;

typedef struct {
    int32_t rank;
    Position position; /* its path is NO_ID if the rank has finalized or made no call */
} ThreadAt;

/* The threads that are at one place. */
typedef struct {
    const char *description; /* "MPI_Barrier at extdata.F90:412 for 14.0 min" */
    RankSet ranks;
    VEC(ThreadAt) threads;
} Whereabouts;

typedef struct {
    Profile *profile;
    VEC(RankStatus) ranks;
    VEC(Position) positions;
    VEC(PendingRequest) pending;
    VEC(CollectiveCount) collectives;
    VEC(Whereabouts) whereabouts; /* in the order of their lowest ranks */
    Sentences diagnosis;          /* deadlocks, skipped and mismatched collectives */
} Status;

/* Scans the profile, which must have its sites, once or twice. NULL if that fails. */
Status *status_of(Profile *profile);
void status_free(Status *status);

/* `now` is the moment against which ages are given. `all` lists every rank and request. */
void status_print(const Status *status, uint64_t now, bool all, FILE *out);

#define SLICE_EACH(item, vec, slice)                                                               \
    for (const __typeof__(*(vec).items) *item = (slice).count ? (vec).items + (slice).first        \
                                                              : NULL;                              \
         item && item < (vec).items + (slice).first + (slice).count; item++)

/* "MPI_Recv at halo.c:12", as a profile_text(). */
const char *call_label(Profile *profile, Id path);

#endif
