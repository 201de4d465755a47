/* Names the causes of lost time. A step of summary_finish(), shared by the files that find them. */
#ifndef MPIPROF_FINDINGS_H
#define MPIPROF_FINDINGS_H

#include "base/text.h"
#include "report/analysis/summary.h"

/* Fills findings and verdict. It needs the roles. */
void summary_find_causes(Summary *summary);

/* Each of these adds its findings. */
/* Returns the waiting per rank that it blames on a lack of cores rather than on the program. */
double find_late_ranks(Summary *summary);
void find_shared_cores(Summary *summary, double blamed_ns);
void find_trends(Summary *summary);

/* `evidence` follows the cause's name in the sentence. */
void add_finding(Summary *summary, Cause cause, double stake_ns, Id spot, const char *evidence);

/* Whether a loss is at least `share` of the run, and long enough not to be chance. */
bool is_worth_telling(const Summary *summary, double lost_ns, double share);

/* Parts of sentences. The profile owns the strings. */
#define phrase(summary, ...) profile_format((summary)->profile, __VA_ARGS__)
const char *ranks_phrase(const Summary *summary, const RankSet *ranks);
const char *place_phrase(const Summary *summary, Id spot); /* "chem.F90:212" */
const char *spot_phrase(const Summary *summary, Id spot);  /* "MPI_Barrier (chem.F90:212)" */
Brief share_of_run(const Summary *summary, double ns);     /* "31%" */

#endif
