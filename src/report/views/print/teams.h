/* The figures of OpenMP's threads as JSON, for scripts and for the HTML report. */
#ifndef MPIPROF_PRINT_TEAMS_H
#define MPIPROF_PRINT_TEAMS_H

#include "report/analysis/summary_data.h"
#include "report/views/print/grid.h"

/* Writes the member "openmp", which is null if no rank has a team. */
void put_teams(Json *json, const Summary *summary);

/* Twice the standard error of a share of the threads' time, in points. */
static inline double thread_time_error(const ThreadTime *time) {
    return 200 * ratio(sqrt(time->variance), time->all_ns);
}

#endif
