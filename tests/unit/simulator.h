/* Plays a program on ranks with imaginary clocks and gives its profile. It knows exactly how long
 * each rank waited, and can have networks and machines that no test could run on. */
#ifndef MPIPROF_SIMULATOR_H
#define MPIPROF_SIMULATOR_H

#include "report/analysis/summary.h"

#define MICROSECONDS 1e3
#define MILLISECONDS 1e6

typedef struct {
    RankDetail detail;
    double now_ns, left_ns; /* left_ns is when its last call returned */
    Id last_path, region;
    uint32_t thread; /* that makes the next calls */
    Reading totals;
} SimulatedRank;

typedef struct {
    Profile *profile;
    int32_t size;
    SimulatedRank *ranks;
    Id world;
    double waited_ns; /* by all ranks */
} Simulation;

/* Ranks fill "node0", "node1" and so on, four to a node. */
Simulation *simulate(int32_t size);

/* The path of a call from `caller` at model.F90:`line`, itself called from main. */
Id call_site(Simulation *job, const char *function, FunctionKind kind, const char *caller,
             uint32_t line);

void compute(Simulation *job, int32_t rank, double ns);

/* The call waits until `ready_ns` on the job's clock and then takes `transfer_ns`. */
void call(Simulation *job, int32_t rank, Id path, uint64_t bytes, double ready_ns,
          double transfer_ns);

/* Ranks 0 to count - 1 wait for the last of them. */
void collective(Simulation *job, int32_t count, Id path, uint64_t bytes, double transfer_ns);

/* Each rank waits for its two neighbours in a ring. */
void exchange(Simulation *job, Id path, uint64_t bytes, double transfer_ns);

void take_readings(Simulation *job);

/* Calls MPI_Finalize. The result is the summary of job->profile. */
Summary *finish(Simulation *job);
void discard(Simulation *job, Summary *summary);

#endif
