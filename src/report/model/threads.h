/* A rank's time, from those of its threads. docs/waiting.md has the method.
 *
 * Threads that are in MPI side by side hold their rank up once, not once each; threads that take
 * turns hold it up in turn; and a thread that only asks for its rank, or only listens, does not
 * hold it up. So each cell gets weights, by which its times add up to those of the rank. */
#ifndef MPIPROF_THREADS_H
#define MPIPROF_THREADS_H

#include "report/model/profile.h"
#include "report/model/spread.h"

/* Fills in the cells' weights and detail->in_mpi_ns. The rank's summary must be in the profile. */
void threads_weigh(const Profile *profile, RankDetail *detail);

const Cell *weigh_copy(const Cell *cell, Cell *room);

/* The cell with its times as its rank's. `room` may hold the result. */
static inline const Cell *cell_weighed(const Cell *cell, Cell *room) {
    return cell->time_weight == 1 && cell->compute_weight == 1 ? cell : weigh_copy(cell, room);
}

static inline const Rank *rank_of(const Profile *profile, const RankDetail *detail) {
    return &profile->ranks.items[detail->rank - profile->first_rank];
}

/* The recorded time from the end of MPI_Init. */
static inline uint64_t rank_run_ns(const Rank *rank) {
    return less_by(rank->wall_ns, rank->init_ns + rank->paused_ns);
}

#endif
