/* Makes a Summary in three steps, each in its own folder and using only those before it:
 *   sums/      add up calls and samples, one rank at a time
 *   blame/     sorts ranks into roles, and traces waiting back to ranks and code
 *   findings/  decides what is worth telling, and puts it into words */
#ifndef MPIPROF_SUMMARY_H
#define MPIPROF_SUMMARY_H

#include "report/analysis/summary_data.h"
#include "report/formats/sink.h"

/* The profile must have its sites, and must outlive the summary. */
Summary *summary_new(Profile *profile);
/* The same, but with the file's stored sums if they are whole and fit. It then takes no ranks. */
Summary *summary_open(Profile *profile);
/* A RankVisitor, to fill a Summary from a scan of one's own. */
void summary_add_rank(void *summary, RankDetail *detail);
/* Packs the sums, or joins to them those of the ranks that follow: see model/parcel.h. Any split of
 * the ranks must give what one scan does. */
void summary_join(Summary *summary, Parcel *parcel);
/* Ends a gzip file with the sums of all its ranks, which are not yet finished. */
void summary_store(Summary *summary, Sink *sink);
void summary_finish(Summary *summary);
void summary_free(Summary *summary);

/* All of it, with a scan of its own if it needs one. Returns NULL, with the reason in
 * profile->error, if that fails. */
Summary *summary_of(Profile *profile);

#endif
