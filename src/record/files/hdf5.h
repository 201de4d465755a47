/* The file that a call of HDF5's is for, by the library's own records. */
#ifndef MPIPROF_FILES_HDF5_H
#define MPIPROF_FILES_HDF5_H

#include "record/stacks/walker.h"

/* Gives the address of its name, or 0. `entry` is the library's outermost frame. */
uintptr_t hdf5_name(Walk *walk, const WalkedFrame *entry);

#endif
