/* Which samples count, and for how much of their rank's run. docs/waiting.md#threads has the rule.
 *
 * A routine that eight threads run side by side takes its rank's time once, not eight times; one
 * that a single thread runs takes all of it, however many others stand by. */
#ifndef MPIPROF_SAMPLES_H
#define MPIPROF_SAMPLES_H

#include "report/model/threads.h"

/* Fills in what is derived for the samples, detail->team, and detail->working_threads: the team,
 * and other threads that are busy for much of the run. It needs the sites,
 * and threads_weigh() first. */
void samples_weigh(const Profile *profile, RankDetail *detail);

#endif
