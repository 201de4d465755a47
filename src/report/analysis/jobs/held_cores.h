/* The cores that a run kept from others. docs/tool.md#core-hours has the rule. */
#ifndef MPIPROF_HELD_CORES_H
#define MPIPROF_HELD_CORES_H

#include "report/model/profile.h"

typedef struct {
    uint32_t *of_node;
    double *of_rank; /* its share of its node's, by its threads */
} HeldCores;

HeldCores held_cores(const Profile *profile);
void held_cores_free(HeldCores *held);

#endif
