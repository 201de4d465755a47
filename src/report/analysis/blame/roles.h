/* Sorts ranks into roles, and measures balance within them. */
#ifndef MPIPROF_ROLES_H
#define MPIPROF_ROLES_H

#include "report/analysis/summary_data.h"

/* Fills roles, efficiency, imbalance_ns and each rank's role. */
void find_roles(Summary *summary);

/* Whether the role is smaller than one that computes more. Its waiting is then by design. */
bool is_server(const Summary *summary, const Role *role);

/* A role's stretches at one stop. */
typedef struct {
    Id stop;
    Spread compute, wait;      /* over the ranks that have it */
    double jitter_ns, time_ns; /* summed */
} RoleStretch;

typedef VEC(RoleStretch) RoleStretches;

/* The caller frees the items. */
RoleStretches role_stretches(const Summary *summary, const Role *role);

#endif
