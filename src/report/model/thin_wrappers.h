/* Recognises the program's own thin wrappers of MPI, such as a comm_barrier(), from its paths. */
#ifndef MPIPROF_THIN_WRAPPERS_H
#define MPIPROF_THIN_WRAPPERS_H

#include "report/model/profile.h"

/* By place: whether an MPI call's site should pass over it. The caller frees the result. */
bool *find_thin_wrappers(const Profile *profile);

#endif
