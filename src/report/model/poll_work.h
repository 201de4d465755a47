/* Tells a loop that polls while it works from one that only polls, by where its samples lie. */
#ifndef MPIPROF_POLL_WORK_H
#define MPIPROF_POLL_WORK_H

#include "report/model/profile.h"

/* Sets Sample.works_before_poll: on the way to a poll, it ran in a routine of the program's that
 * does not lead to one. It uses no symbols, for a job has none yet when it leaves its evidence. */
void find_work_before_polls(const Profile *profile, RankDetail *detail);

/* Whether samples on the way to a poll were taken within its loop. One that finds no pass under way
 * begins one, nearly all of which is then the rest of the loop. */
static inline bool is_between_polls(uint32_t span, uint32_t waited) {
    return !span || waited + 1 == WAITED_BINS;
}

/* Such work, in the samples between a cell's polls. */
typedef struct {
    double ns;
    double share; /* of all those samples; 0 if there are none */
} PolledWork;

PolledWork work_between_polls(const RankDetail *detail, const Cell *cell);

#endif
