/* Tells a loop that polls while it works from one that only polls, by where its samples lie. */
#ifndef MPIPROF_POLL_WORK_H
#define MPIPROF_POLL_WORK_H

#include "report/model/profile.h"

/* The time of the samples between a poll's calls, and the part of it that is work. */
typedef struct {
    double all_ns, work_ns;
} PollSamples;

/* Those of one rank, by path and thread. */
typedef struct {
    Index polls;
    VEC(PollSamples) samples;
} PollWork;

/* Also sets Sample.works_before_poll: on the way to a poll, it ran in a routine of the program's
 * that does not lead to one. At the paths in `quick_polls`, the polling routine's own callees are
 * no work. It uses no symbols, for a job has none yet when it leaves its evidence. */
PollWork poll_work_find(const Profile *profile, RankDetail *detail, const Index *quick_polls);
PollSamples poll_work_at(const PollWork *work, const Cell *cell);
void poll_work_free(PollWork *work);

/* Whether samples on the way to a poll were taken within its loop. One that finds no pass under way
 * begins one, nearly all of which is then the rest of the loop. */
static inline bool is_between_polls(uint32_t span, uint32_t waited) {
    return !span || waited + 1 == WAITED_BINS;
}

#endif
