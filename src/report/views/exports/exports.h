/* A profile in the formats of other tools. Each returns false, with profile->error, on failure. */
#ifndef MPIPROF_EXPORTS_H
#define MPIPROF_EXPORTS_H

#include "report/analysis/query/keys.h"

#include <stdio.h>

typedef enum { WEIGHT_TIME, WEIGHT_WAIT, WEIGHT_CALLS, WEIGHT_BYTES } Weight;

/* "main;solve;MPI_Allreduce 1200" and "main;solve 8000" lines, for flame-graph tools. Samples
 * have no weight but time. */
bool export_folded(Profile *profile, Subject subject, Weight weight, FILE *out);

/* The XML log of IPM 2.0, laid out as its ipm_parse needs. */
bool export_ipm(Profile *profile, FILE *out);

/* The event trace in Chrome's JSON format. `dropped` counts the events that did not fit in it. */
bool export_perfetto(Profile *profile, FILE *out, uint64_t *dropped);

#endif
