/* Charges waiting to the code that causes it. docs/waiting.md has the method. */
#ifndef MPIPROF_CAUSES_H
#define MPIPROF_CAUSES_H

#include "report/analysis/summary_data.h"

/* Fills summary->charges and the heaps' `caused`. It needs the roles. */
void find_causes(Summary *summary);

/* Gives each sample its part in that, during a second scan of the summary's profile. */
void charge_samples(Summary *summary, RankDetail *detail);

#endif
