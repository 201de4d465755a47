/* Says why a profile is partial. */
#ifndef MPIPROF_ENDING_H
#define MPIPROF_ENDING_H

#include "report/model/profile.h"

typedef VEC(const char *) Sentences;

/* Appends profile_text() sentences, the main one first: why and when the run ended, which rank
 * failed first, and which ranks are stale or missing. A complete profile has none. The stack of a
 * fault is among them once the profile has been scanned. */
void describe_ending(Profile *profile, Sentences *sentences);

typedef VEC(int32_t) RankSet;

/* "rank 3" or "ranks 0-2,7", from ascending ranks, as a profile_text(). */
const char *ranks_label(Profile *profile, const RankSet *ranks);
const char *signal_label(Profile *profile, int number); /* "SIGSEGV" or "signal 40" */

/* Whether the rank ended of its own doing or was killed alone, rather than with the job. */
bool rank_has_failed(const Rank *rank);

/* The moment of the rank's end, or of the last that is known of it. */
static inline uint64_t rank_last_seen(const Rank *rank) { return rank->started_at + rank->wall_ns; }

#endif
