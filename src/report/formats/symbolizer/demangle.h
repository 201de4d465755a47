/* Turns a linker's symbol into the name in the source. */
#ifndef MPIPROF_DEMANGLE_H
#define MPIPROF_DEMANGLE_H

/* C++ comes without parameters, and Fortran as module::routine. The copies that a compiler makes
 * of a function (.cold, .constprop.0, ._omp_fn.1) take its name. The caller frees the result. */
char *demangle(const char *symbol);

#endif
