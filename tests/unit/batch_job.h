/* A simulated job of a computing centre: steps of dynamics and chemistry, each ending in a sum. */
#ifndef MPIPROF_BATCH_JOB_H
#define MPIPROF_BATCH_JOB_H

#include "simulator.h"

enum { RANKS_A_NODE = 4 };

/* What is left zero is ordinary. */
typedef struct {
    const char *program, *user, *account;
    int nodes, steps;
    int first_host;  /* the nodes are "n0", "n1" and so on, from this one */
    int slow_host;   /* all its work takes 1.4 x as long; 0 for none */
    int heavy_place; /* the ranks of the job's node of this number have twice the chemistry; or 0 */
    double root_ms;  /* of rank 0's own work in each step */
    double io_ms;    /* of each rank in each step */
    double scale;    /* of all work; 0 for 1 */
    uint64_t started_at;
} BatchJob;

/* Leaves it to finish(). */
Simulation *play_batch_job(BatchJob spec, Random *random);

#endif
