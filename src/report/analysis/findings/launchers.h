/* How to ask each launcher for cores. */
#ifndef MPIPROF_FINDINGS_LAUNCHERS_H
#define MPIPROF_FINDINGS_LAUNCHERS_H

#include "report/analysis/binding.h"

/* "`mpirun --map-by slot:PE=4 --bind-to core`": what gives each rank of the node a core for each of
 * its `threads`, or a hardware thread if only those go round. */
const char *binding_option(Profile *profile, const NodeBinding *node, uint32_t threads);

/* The setting by which OpenMP itself may have put threads together, as NAME=VALUE; or NULL. */
const char *confining_setting(const Profile *profile);

#endif
