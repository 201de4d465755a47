/* What the finders share: when to speak, and in which words. */
#ifndef MPIPROF_FINDINGS_WORDING_H
#define MPIPROF_FINDINGS_WORDING_H

#include "base/text.h"
#include "report/analysis/summary_data.h"

/* `evidence` follows the kind's name in the text. The gain starts as the stake. The result is valid
 * until the next is added. */
Finding *add_finding(Summary *summary, FindingKind kind, double stake_ns, Id stop,
                     const char *evidence);
void blame_ranks(Finding *finding, const int32_t *ranks, size_t count);

/* Whether a loss is at least `share` of the run, and long enough not to be chance. */
bool is_worth_telling(const Summary *summary, double lost_ns, double share);

/* Parts of sentences. The profile owns the strings. */
#define phrase(summary, ...) profile_format((summary)->profile, __VA_ARGS__)
const char *ranks_phrase(const Summary *summary, const RankSet *ranks);
const char *place_phrase(const Summary *summary, Id stop); /* "chem.F90:212" */
const char *call_phrase(const Summary *summary, Id stop);  /* "MPI_Barrier (chem.F90:212)" */
/* The same with its usual caller too, for when the call itself is at fault: its site may be a
 * wrapper. */
const char *costly_call_phrase(const Summary *summary, Id stop);
/* As call_phrase(), for stops of one family, of which the first has the most time. */
const char *calls_phrase(const Summary *summary, const Id *stops, size_t count);
const char *routine_name(const Summary *summary, Id code); /* of a node of heaps.code */
Brief share_of_run(const Summary *summary, double ns);     /* "31%" */

#endif
