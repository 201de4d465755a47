/* Groups the paths of MPI calls into stops, by which findings tell calls apart.
 *
 * A site would not do: it merges all the callers of a wrapper, and it depends on MPIPROF_SKIP. Nor
 * would a path, for one loop can have thousands, each with too little time to show anything. */
#ifndef MPIPROF_SUMS_STOPS_H
#define MPIPROF_SUMS_STOPS_H

#include "report/model/profile.h"

typedef struct {
    Id *of_path;
    VEC(Id) families; /* by stop; those of one function called from one line have the same */
} StopMap;

/* It needs only the profile's tables. The caller frees both arrays. */
StopMap map_stops(const Profile *profile);

/* Equal for two places on one line, which a compiler may give several addresses. */
typedef struct {
    const char *routine;
    uint32_t line;
    Id frame; /* NO_ID if there is a line */
} LineKey;

static inline LineKey line_key(const Profile *profile, Id id) {
    const Place *place = &profile->places.items[id];
    uint32_t line = place->symbol == NO_ID ? 0 : profile->symbols.items[place->symbol].line;
    return (LineKey){place->routine, line, line ? NO_ID : place->frame};
}

#endif
