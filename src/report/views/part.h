/* What one writer makes of a range of ranks: their text, and their sums. A profile is written as
 * one part, or in a large job as many side by side. */
#ifndef MPIPROF_PART_H
#define MPIPROF_PART_H

#include "report/analysis/summary.h"
#include "report/formats/xml/xml.h"

/* All zeros is one that has not started. It must not move afterwards. */
typedef struct {
    Profile *profile;
    bool compresses;
    Sink sink;
    XmlWriter *writer;
    Summary *summary;
} Part;

/* The profile must have its sites. `out` and `memory` are as for a Sink. */
void part_start(Part *part, Profile *profile, bool compresses, FILE *out, Bytes *memory);
void part_free(Part *part);

/* Writes and sums the ranks that the profile's source has. */
bool part_scan(Part *part);

/* Appends the sums, with those that were joined to them. Together they cover `ranks`. */
void part_pack(Part *part, RankRange ranks, Bytes *packed);

/* Joins the packed sums of the ranks that come next. */
bool part_join(Part *part, RankRange ranks, const Bytes *packed);

#endif
