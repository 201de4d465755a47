/* The members of an ensemble do one job, and so are one role, but they cannot share their work. */
#ifndef MPIPROF_MEMBERS_H
#define MPIPROF_MEMBERS_H

#include "report/analysis/findings/cases.h"

/* The ranks that have a communicator with all the late ones, and next to no calls with the rest of
 * the role. It is empty if there are none such, or if they are all late. The caller frees the
 * items. */
RankSet member_of(const Summary *summary, const Case *one);

#endif
