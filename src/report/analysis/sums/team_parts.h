/* Divides a program with OpenMP into its parallel regions and its serial routines. */
#ifndef MPIPROF_TEAM_PARTS_H
#define MPIPROF_TEAM_PARTS_H

#include "report/model/profile.h"

/* A region has all that is nested in it. A serial routine is the outermost one on a path that leads
 * to no region, with all that it calls; or else the routine whose own lines the path ends in. */
typedef struct {
    bool is_serial;
    bool is_body_only; /* a region whose start no path shows */
    Id place;          /* that starts the region; or any in the routine. NO_ID if there is none */
    Id body; /* a place in the region, if it is all in other routines than `place`; or NO_ID */
} TeamPart;

typedef struct {
    VEC(TeamPart) parts; /* none if no path enters a region */
    Id *of_path;
} TeamParts;

TeamParts team_parts_new(const Profile *profile);
void team_parts_free(TeamParts *parts);

/* NO_ID where the path lacks the frames that would tell. */
static inline Id part_of_path(const TeamParts *parts, Id path) {
    return parts->of_path ? parts->of_path[path] : NO_ID;
}

/* A place in the routine that has the part's code; or NO_ID. */
static inline Id part_place(const TeamPart *part) {
    return part->body == NO_ID ? part->place : part->body;
}

const char *part_routine(const Profile *profile, const TeamPart *part);

/* "radiation", or for a region "advect (advect.F90:212)". */
const char *part_label(Profile *profile, const TeamPart *part);

#endif
