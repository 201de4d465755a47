/* Keeps ranks' detail for later scans: in memory while it is small, and then in a nameless
 * temporary file. */
#ifndef MPIPROF_SPOOL_H
#define MPIPROF_SPOOL_H

#include "report/model/profile.h"

typedef struct Spool Spool;

/* Makes an empty spool the profile's source. It is freed with the profile. If the profile had a
 * source, that serves the first scan, which fills the spool if profile->will_rescan is set. */
Spool *spool_attach(Profile *profile);

/* Ranks may come in any order. A rank that comes again replaces its earlier detail. */
bool spool_add(Profile *profile, Spool *spool, const RankDetail *detail);

#endif
