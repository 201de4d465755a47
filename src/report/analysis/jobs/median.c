#include "report/analysis/jobs/median.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    return largest_first(*(const double *)right, *(const double *)left);
}

double median_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[(count - 1) / 2];
}

double robust_deviation(double *values, size_t count) {
    static const double OF_A_NORMAL_SPREAD = 1.4826;
    double middle = median_of(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - middle);
    return OF_A_NORMAL_SPREAD * median_of(values, count);
}
