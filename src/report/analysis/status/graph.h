/* A graph of who waits for whom. Every operation is linear in its nodes and edges. */
#ifndef MPIPROF_GRAPH_H
#define MPIPROF_GRAPH_H

#include "base/containers.h"

typedef VEC(Id) Nodes;

typedef struct {
    Nodes awaited, waiters;
    bool needs_all; /* of `awaited` in order to go on; otherwise any one will do */
} GraphNode;

typedef VEC(GraphNode) Graph;

void graph_link(Graph *graph, Id waiter, Id awaited);
void graph_free(Graph *graph);

/* For each node, whether it would still wait if all that wait for nothing went on. Free it. */
bool *graph_stuck(const Graph *graph);

/* Replaces `cycle` with a new one among the stuck nodes, from its lowest node, or returns false.
 * `walks` holds a zero for each node at the first call. */
bool graph_next_cycle(const Graph *graph, const bool *stuck, Id *start, Id *walks, Nodes *cycle);

/* Marks the nodes that wait for those in `ends`, directly or through others. Free it. */
bool *graph_waiters(const Graph *graph, const Nodes *ends);

#endif
