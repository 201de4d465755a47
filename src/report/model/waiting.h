/* Splits time in MPI into waiting for a late rank and transfer. docs/waiting.md has the method.
 *
 * While ranks are merged, each leaves evidence in the profile's tables, and the XML keeps it:
 *   floors               the shortest call of each sort, which bounds transfer from below
 *   Rank.work_ns         time outside MPI or in file I/O, less the gaps of idle polling loops
 *   Path.most_work_ns    the most work that any rank did on its way to that path
 *   Path.most_jitter_ns  the same for calls x standard deviation of that work
 * profile_scan() then estimates Cell.wait_ns from this and one rank's own cells. */
#ifndef MPIPROF_WAITING_H
#define MPIPROF_WAITING_H

#include "report/model/core_queue.h"

/* Adds one rank's evidence. Its summary must already be in profile->ranks. The cells after the
 * first `finished_cells` were cut short, and so say nothing of how quick such a call can be. */
void waiting_add_evidence(Profile *profile, RankDetail *whole, size_t finished_cells);

typedef struct WaitEstimator WaitEstimator;

WaitEstimator *waiting_estimator_new(const Profile *profile);
void waiting_estimate(WaitEstimator *estimator, RankDetail *detail);
void waiting_estimator_free(WaitEstimator *estimator);

/* A polling loop also waits between its calls, so for failed polls wait_ns can exceed time_ns.
 * These two and wait_ns split a cell's time_ns + compute_ns into three parts. */
static inline uint64_t cell_transfer_ns(const Cell *cell) {
    return cell->time_ns > cell->wait_ns ? cell->time_ns - cell->wait_ns : 0;
}

static inline uint64_t cell_useful_ns(const Cell *cell) {
    return less_by(cell->compute_ns, less_by(cell->wait_ns, cell->time_ns));
}

/* By how much a lack of cores may put the estimate out, either way, summed over the ranks. */
double waiting_error_ns(const Profile *profile);

/* A sentence that says so, for wherever the estimate is shown; NULL if that is slight. */
const char *waiting_caveat(Profile *profile);

#endif
