/* The one way to a profile's detail. */
#ifndef MPIPROF_SCAN_H
#define MPIPROF_SCAN_H

#include "report/model/profile.h"

/* Visits each rank's detail, with its derived fields filled in; it is valid during the visit only.
 * A running job can be scanned once, as can a pipe without `will_rescan`; the other sources any
 * number of times. */
bool profile_scan(Profile *profile, RankVisitor *visit, void *context);

#endif
