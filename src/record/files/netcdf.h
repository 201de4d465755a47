/* Which data set netCDF is working on. A model keeps many open, and spends most of their time in
 * compression, far from any system call. Safe in a signal handler. */
#ifndef MPIPROF_FILES_NETCDF_H
#define MPIPROF_FILES_NETCDF_H

#include "record/stacks/walker.h"

/* Gives the address of the name by which the program opened it, or 0 if there is doubt. `entry` is
 * the outermost frame of netCDF's C library. */
uintptr_t netcdf_name(Walk *walk, const WalkedFrame *entry);

#endif
