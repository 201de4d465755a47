/* What include/mpiprof.h and its Fortran and Python counterparts call. */
#ifndef MPIPROF_API_H
#define MPIPROF_API_H

#include <stdint.h>

void api_mark(int action, const char *name, uint64_t amount);

#endif
