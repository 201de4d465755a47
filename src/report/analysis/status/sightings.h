/* What the threads outside MPI were doing, and in which routine, from their last samples. */
#ifndef MPIPROF_SIGHTINGS_H
#define MPIPROF_SIGHTINGS_H

#include "report/model/profile.h"

typedef enum {
    HAS_CRASHED,
    IS_COMPUTING,
    IS_ALTERNATING, /* between computing and system calls that block */
    IS_BLOCKED,
    IS_IDLE, /* it waits for other OpenMP threads */
    IS_SPARE /* it waits in a pool, with none of the user's code on its stack */
} Doing;

typedef struct {
    uint32_t thread;
    Doing doing;
    Id path;             /* of its latest sample, or of its fault */
    const char *routine; /* on that path; for a loop, the one that holds it */
    int32_t system_call; /* if it is blocked */
    Id file;             /* the same */
    uint64_t for_ns;     /* that it has been computing or blocked, without a break */
    Id mostly, within;   /* for the Lookout */
} Sighting;

typedef VEC(Sighting) Sightings;

typedef struct Lookout Lookout;

Lookout *lookout_new(Profile *profile);
/* Appends the rank's, in the order of their threads. Its positions then count the time outside MPI
 * across calls that involve no other rank. */
void lookout_add_rank(Lookout *lookout, RankDetail *detail, Sightings *sightings);
/* Settles their routines, and frees the Lookout. */
void lookout_finish(Lookout *lookout, Sightings *sightings);

#endif
