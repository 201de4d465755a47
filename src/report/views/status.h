/* What `mpiprof status` prints. */
#ifndef MPIPROF_STATUS_VIEW_H
#define MPIPROF_STATUS_VIEW_H

#include "report/analysis/status/status.h"

#include <stdio.h>

/* `now` is the moment against which ages are given. `all` lists every rank, request and frame. */
void status_print(const Status *status, uint64_t now, bool all, FILE *out);

#endif
