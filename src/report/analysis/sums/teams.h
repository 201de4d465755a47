/* How the time of OpenMP's threads divides into work and idleness, and in which code.
 *
 * The thread that leads a team is either in a parallel region or not, so its samples divide the
 * rank's time outside MPI between serial code and the regions. The team has that time once for each
 * of its threads, and was idle for all of it in which they were not seen at work. So it does not
 * matter whether idle threads spin, sleep or end. */
#ifndef MPIPROF_SUMS_TEAMS_H
#define MPIPROF_SUMS_TEAMS_H

#include "report/analysis/sums/team_parts.h"
#include "report/model/parcel.h"

/* Of one part. Times are summed over ranks, and those of work and idleness over threads too. */
typedef struct {
    double wall_ns;   /* outside MPI */
    double work_ns;   /* in neither MPI nor the runtime */
    double idle_ns;   /* below 0 by chance, or if threads work while another is in MPI */
    double saving_ns; /* of wall time, if none were idle */
    double variance;  /* of saving_ns, from sampling */
    /* The work less the waits for a core: of all threads, the busiest, and the average one. */
    double net_ns, busiest_ns, average_ns;
    double manned_ns; /* wall_ns, once for each thread that was seen at work there */
} PartTimes;

void part_times_add(PartTimes *sum, const PartTimes *more);

/* The part of the work in which threads were ready, but had no core. */
static inline double part_without_core(const PartTimes *times) {
    return ratio(fmax(0, times->work_ns - times->net_ns), times->work_ns);
}

/* Their idleness then says little of the code. */
static inline bool is_crowded(const PartTimes *times) { return part_without_core(times) > 0.25; }

/* Of one rank. */
typedef struct {
    uint32_t threads;                          /* 0 if it has no team */
    double work_ns, serial_ns, region_idle_ns; /* serial_ns is wall time */
} TeamTotals;

/* The threads' time, in which a rank with no team has one. The first four add up to `all_ns`. */
typedef struct {
    double work_ns, serial_idle_ns, region_idle_ns, mpi_ns, all_ns;
    double serial_wall_ns;
    double variance; /* of work_ns */
} ThreadTime;

/* POP's metrics, from 0 to 1: hybrid = the ranks' parallel efficiency x openmp, and
 * openmp = serial x regions. */
typedef struct {
    double hybrid, openmp, serial, regions;
} HybridEfficiency;

typedef struct {
    const Profile *profile;
    TeamParts code;
    PartTimes *times; /* by part */
    double *path_ns;  /* by path: the wall time in serial code, and the idle time in regions */
    Spread threads, unused; /* over the ranks that have any: see RankTeam */
    double outsiders_ns;    /* the CPU time in which those ranks' other threads worked */
    ThreadTime time;
    /* These come from teams_finish(). */
    PartTimes in_regions;
    HybridEfficiency efficiency;
} Teams;

Teams teams_new(const Profile *profile);
/* `compute_ns` is the rank's time outside MPI. */
TeamTotals teams_add_rank(Teams *teams, const RankDetail *detail, uint64_t compute_ns);
void teams_join(Teams *teams, Parcel *parcel);
void team_totals_join(TeamTotals *totals, Parcel *parcel);
void teams_finish(Teams *teams, double parallel_efficiency);
void teams_free(Teams *teams);

static inline bool has_teams(const Teams *teams) { return teams->threads.ranks; }

/* At three standard errors. */
static inline bool is_beyond_chance(double ns, double variance) { return ns * ns > 9 * variance; }

#endif
