/* How fast each node of one job gets through the same work as the others. */
#ifndef MPIPROF_PACES_H
#define MPIPROF_PACES_H

#include "report/analysis/summary_data.h"

enum { EVEN_PACE = 1000 };

/* By node: how long its typical rank computes, where the middle node has EVEN_PACE. It is 0 for a
 * node that cannot be compared. Free the result. */
uint32_t *node_paces(const Summary *summary);

#endif
