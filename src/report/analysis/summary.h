/* Makes a Summary in three steps, each in its own folder and using only those before it:
 *   sums/      add up calls and samples, one rank at a time
 *   blame/     sorts ranks into roles, and traces waiting back to ranks and code
 *   findings/  decides what is worth telling, and puts it into words */
#ifndef MPIPROF_SUMMARY_H
#define MPIPROF_SUMMARY_H

#include "report/analysis/summary_data.h"

/* The profile must have its sites, and must outlive the summary. */
Summary *summary_new(Profile *profile);
/* A RankVisitor, to fill a Summary from a scan of one's own. */
void summary_add_rank(void *summary, RankDetail *detail);
void summary_finish(Summary *summary);
void summary_free(Summary *summary);

/* All of it, in a scan of its own. Returns NULL, with the reason in profile->error, if the scan
 * fails. */
Summary *summary_of(Profile *profile);

#endif
