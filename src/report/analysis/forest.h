/* The order in which to print trees and rankings. */
#ifndef MPIPROF_FOREST_H
#define MPIPROF_FOREST_H

#include "base/containers.h"

typedef struct {
    Id parent; /* lower than its own index, or NO_ID */
    double weight;
} Branch;

/* The indexes depth first, with the heaviest sibling first and ties in their old order.
 * The caller frees them. */
Id *forest_order(const Branch *branches, size_t count);

#endif
