/* The figures of OpenMP's threads as JSON, for scripts and for the HTML report. */
#ifndef MPIPROF_PRINT_TEAMS_H
#define MPIPROF_PRINT_TEAMS_H

#include "report/analysis/summary_data.h"
#include "report/views/print/grid.h"

/* Writes the member "openmp", which is null if no rank has a team. */
void put_teams(Json *json, const Summary *summary);

/* Of a share of the threads' time, in points: twice the standard error, and all the waits for a
 * core. Those count as work, and put the threads in step with the kernel's tick. */
static inline double thread_time_error(const Teams *teams) {
    double queued_ns = fmax(0, teams->in_regions.work_ns - teams->in_regions.net_ns);
    return 100 * ratio(2 * sqrt(teams->time.variance) + queued_ns, teams->time.all_ns);
}

#endif
