/* Sorts ranks into roles, and measures balance within them. A step of summary_finish(). */
#ifndef MPIPROF_ROLES_H
#define MPIPROF_ROLES_H

#include "report/analysis/summary.h"

/* Fills roles, efficiency, imbalance_ns and each rank's role. */
void summary_find_roles(Summary *summary);

/* A role's stays at one spot. */
typedef struct {
    Id spot;
    Spread compute, wait;      /* over the ranks that stay there */
    double jitter_ns, time_ns; /* summed */
} RoleStay;

typedef VEC(RoleStay) RoleStays;

/* The caller frees the items. */
RoleStays role_stays(const Summary *summary, const Role *role);

#endif
