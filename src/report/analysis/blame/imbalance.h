/* Compares the ranks' compute stretch by stretch. Ranks can end one stretch at different calls: one
 * sends first where another receives, or skips a call for which it has no data. */
#ifndef MPIPROF_IMBALANCE_H
#define MPIPROF_IMBALANCE_H

#include "report/analysis/summary_data.h"

/* Sets `ranks_diverge` in the stops that begin such a stretch of the role's. */
void find_divergences(Summary *summary, const Role *role);

/* Each stretch's most compute less its mean, summed. It needs the divergences, and sets
 * `shares_stretch` in the call sites. */
double stretch_imbalance_ns(Summary *summary, const Role *role);

static inline bool ranks_diverge_after(const Summary *summary, Id stop) {
    return stop == NO_ID || summary->stops.items[stop].ranks_diverge;
}

#endif
