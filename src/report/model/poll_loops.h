/* One rank's loops of failed tests or probes, and how much of the time between them is waiting. */
#ifndef MPIPROF_POLL_LOOPS_H
#define MPIPROF_POLL_LOOPS_H

#include "report/model/poll_work.h"

typedef struct {
    const Rank *rank;
    Index paths;
    VEC(uint64_t) counts; /* of successful polls: as many as the loops that ran there */
    PollWork work;
} PollLoops;

/* From the first `cells` of the detail, and from its samples, which it marks as poll_work.h says.
 */
PollLoops poll_loops_find(const Profile *profile, const Rank *rank, RankDetail *detail,
                          size_t cells);
void poll_loops_free(PollLoops *loops);

double poll_loops_at(const PollLoops *loops, Id path);

/* The time between a cell's failed polls, if the loop only spins or sleeps then. */
double poll_loops_idle_ns(const PollLoops *loops, const Cell *cell);

/* Whether the loop has no time left to wait, even in its polls. */
bool poll_loops_only_work(const PollLoops *loops, const Cell *cell);

#endif
