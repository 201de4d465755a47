/* Plays a program on ranks with imaginary clocks and gives its profile. It knows exactly how long
 * each rank waited, and can have networks and machines that no test could run on. */
#ifndef MPIPROF_SIMULATOR_H
#define MPIPROF_SIMULATOR_H

#include "check.h"
#include "report/analysis/summary.h"

#define MICROSECONDS 1e3
#define MILLISECONDS 1e6

typedef VEC(Sample) Samples;

typedef struct {
    double left_ns;      /* when its last call returned */
    double paused_at_ns; /* when another thread took over */
    Id last_path;
    /* As the sampler sees it: see base/passes.h. */
    double until_sample_ns, pass_began_ns;
    Samples open, in_burst;
    double compute_ns, waited_ns; /* of the pass whose burst is under way */
} SimulatedThread;

typedef struct {
    RankDetail detail;
    double now_ns;
    SimulatedThread own; /* the thread that computes and calls next */
    uint32_t thread;     /* its number */
    VEC(SimulatedThread) threads;
    Id region;
    Reading totals;
    size_t unfinished_cells; /* the last so many are of calls that were cut short */
    Index sample_keys;
} SimulatedRank;

typedef struct {
    Profile *profile;
    int32_t size;
    SimulatedRank *ranks;
    Id world;
    double waited_ns; /* by all ranks */
    double sample_ns; /* between a thread's samples, on average */
    Random dice;
} Simulation;

/* Ranks fill "node0", "node1" and so on, four to a node. */
Simulation *simulate(int32_t size);

/* The path of a call from `caller` at model.F90:`line`, itself called from main. */
Id call_site(Simulation *job, const char *function, FunctionKind kind, const char *caller,
             uint32_t line);

/* The same through any number of callers, outermost first: "step:10;ocean:24;halo:31". */
Id call_through(Simulation *job, const char *function, FunctionKind kind, const char *callers);

/* The path of samples in a routine that main calls, or in "outer;inner". A routine whose name
 * starts with "lib" is in a file of that name. */
Id routine(Simulation *job, const char *names, Activity activity);

/* Time outside MPI: with no samples, and with them. */
void compute(Simulation *job, int32_t rank, double ns);
void spend(Simulation *job, int32_t rank, Id path, double ns);

/* The rank goes on in that thread, which cannot do so earlier than `from_ns`. */
void switch_thread(Simulation *job, int32_t rank, uint32_t thread, double from_ns);
/* It goes on in thread 0, once all others have come as far as they will. */
void join_threads(Simulation *job, int32_t rank);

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
/* The same with no MPI_Finalize. The caller sets the ranks' states. */
Summary *cut_short(Simulation *job);
void discard(Simulation *job, Summary *summary);

/* What a view prints. Free it. */
char *printed(const Summary *summary, void (*print)(const Summary *summary, FILE *out));

#endif
