/* Knows code for input and output by its names. The recorder knows only shared libraries, and
 * Intel's Fortran runtime, or a cluster's netCDF, is often linked into the program. */
#ifndef MPIPROF_FILE_CODE_H
#define MPIPROF_FILE_CODE_H

#include "report/model/profile.h"

/* Sets the `work` of sampled paths, and takes such libraries' insides out of the user's own code.
 * It needs the places. */
void find_file_code(Profile *profile);

#endif
