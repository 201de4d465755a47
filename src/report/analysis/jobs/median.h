/* Statistics that a few wild values do not move. */
#ifndef MPIPROF_MEDIAN_H
#define MPIPROF_MEDIAN_H

#include <stddef.h>

/* For qsort(). */
static inline int largest_first(double a, double b) { return (a < b) - (a > b); }

/* The lower one, if there are two. It sorts the values, of which there must be some. */
double median_of(double *values, size_t count);

/* The standard deviation that their distances from the median imply. It overwrites them. */
double robust_deviation(double *values, size_t count);

#endif
