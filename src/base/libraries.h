/* Libraries that we know by name. */
#ifndef MPIPROF_LIBRARIES_H
#define MPIPROF_LIBRARIES_H

#include "base/base.h"

/* The part of libunwind that can be given a list of modules. It needs libunwind.so.8. */
#if defined(__x86_64__)
#define LIBUNWIND_NAME "libunwind-x86_64.so.8"
#else
#define LIBUNWIND_NAME "libunwind-aarch64.so.8"
#endif

/* The MPIs, with their Fortran and C++ layers and their plug-ins. */
bool is_mpi_library(const char *path);

bool is_c_library(const char *path); /* with its loader and its threads */
bool is_openmp_library(const char *path);
bool is_openmp_function(const char *name); /* of a runtime that is linked into the program */

#endif
