/* How sure the waiting is that a routine causes. */
#ifndef MPIPROF_ROUTINE_ERRORS_H
#define MPIPROF_ROUTINE_ERRORS_H

#include "report/analysis/summary_data.h"

/* A routine's heaps are uncertain one by one, but what one of them lacks another has. This lowers
 * the errors of summary->routines to those of the code tree, by which findings go. It needs
 * routines_finish() first. */
void narrow_routine_errors(Summary *summary);

#endif
