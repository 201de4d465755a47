/* Which of a rank's threads make up its OpenMP team. docs/compute.md#threads has the rule. */
#ifndef MPIPROF_TEAMS_H
#define MPIPROF_TEAMS_H

#include "report/model/threads.h"

/* Fills in detail->team and the samples' `role`. It needs the sites. */
void team_find(const Profile *profile, RankDetail *detail);

#endif
