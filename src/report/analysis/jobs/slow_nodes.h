/* Nodes that are slow whatever runs on them. docs/tool.md#slow-nodes has the rule.
 *
 * A program's own imbalance falls on the same *seat* in every run: the same place among the nodes
 * of a job of that size. So a seat counts once for a node, however often the node had it, and not
 * at all if it is slow on other nodes too. */
#ifndef MPIPROF_SLOW_NODES_H
#define MPIPROF_SLOW_NODES_H

#include "report/analysis/jobs/usage.h"

typedef struct {
    const char *name;
    uint64_t jobs, of_jobs; /* in which it was slow, and in which it could be compared */
    uint64_t programs;      /* with which it was slow */
    double slowdown;        /* the median in those jobs: its ranks' compute over the others' */
    const char *example;    /* the job in which it was slowest */
} SlowNode;

/* All zeros is an empty one. */
typedef struct {
    VEC(SlowNode) rows; /* once finished; the slowest first */
    VEC(struct Stint) stints;
    VEC(struct Run) runs;
    Index names;
} SlowNodes;

void slow_nodes_add(SlowNodes *slow, const Job *job);
void slow_nodes_finish(SlowNodes *slow);
void slow_nodes_free(SlowNodes *slow);

#endif
