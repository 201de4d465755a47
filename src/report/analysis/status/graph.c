#include "report/analysis/status/graph.h"

#include <stdlib.h>

void graph_link(Graph *graph, Id waiter, Id awaited) {
    *VEC_ADD(graph->items[waiter].awaited) = awaited;
    *VEC_ADD(graph->items[awaited].waiters) = waiter;
}

void graph_free(Graph *graph) {
    VEC_EACH (node, *graph) {
        free(node->awaited.items);
        free(node->waiters.items);
    }
    free(graph->items);
}

/* Goes back along the edges from `queue`. A node joins it when its count in `lacking` runs out. */
static void release(const Graph *graph, Nodes *queue, size_t *lacking) {
    for (size_t next = 0; next < queue->count; next++)
        VEC_EACH (waiter, graph->items[queue->items[next]].waiters)
            if (lacking[*waiter] && !--lacking[*waiter])
                *VEC_ADD(*queue) = *waiter;
}

bool *graph_stuck(const Graph *graph) {
    size_t *lacking = allocate(graph->count, sizeof *lacking);
    Nodes queue = {0};
    for (Id id = 0; id < graph->count; id++) {
        const GraphNode *node = &graph->items[id];
        lacking[id] = node->needs_all ? node->awaited.count : node->awaited.count > 0;
        if (!lacking[id])
            *VEC_ADD(queue) = id;
    }
    release(graph, &queue, lacking);
    bool *stuck = allocate(graph->count, sizeof *stuck);
    for (Id id = 0; id < graph->count; id++)
        stuck[id] = lacking[id];
    free(queue.items);
    free(lacking);
    return stuck;
}

bool *graph_waiters(const Graph *graph, const Nodes *ends) {
    size_t *lacking = allocate(graph->count, sizeof *lacking);
    Nodes queue = {0};
    for (Id id = 0; id < graph->count; id++)
        lacking[id] = graph->items[id].awaited.count > 0;
    VEC_EACH (end, *ends)
        *VEC_ADD(queue) = *end;
    release(graph, &queue, lacking);
    bool *waits = allocate(graph->count, sizeof *waits);
    for (size_t i = ends->count; i < queue.count; i++)
        waits[queue.items[i]] = true;
    free(queue.items);
    free(lacking);
    return waits;
}

/* A stuck node always awaits another. Where it has a choice it does not turn straight back. */
static Id next_stuck(const Graph *graph, const bool *stuck, Id id, Id previous) {
    VEC_EACH (awaited, graph->items[id].awaited)
        if (stuck[*awaited] && (*awaited != previous || graph->items[id].needs_all))
            return *awaited;
    return previous;
}

/* Cuts a walk down to the cycle that begins at `entry`, and turns its lowest node to the front. */
static void keep_cycle(Nodes *walk, Id entry) {
    size_t first = 0;
    while (walk->items[first] != entry)
        first++;
    size_t count = walk->count - first, lowest = 0;
    const Id *ring = walk->items + first;
    for (size_t i = 0; i < count; i++)
        lowest = ring[i] < ring[lowest] ? i : lowest;
    Id *turned = allocate(count, sizeof *turned);
    for (size_t i = 0; i < count; i++)
        turned[i] = ring[(lowest + i) % count];
    free(walk->items);
    *walk = (Nodes){turned, count, count};
}

bool graph_next_cycle(const Graph *graph, const bool *stuck, Id *start, Id *walks, Nodes *cycle) {
    for (; *start < graph->count; ++*start) {
        if (!stuck[*start] || walks[*start])
            continue;
        Id id = *start, previous = NO_ID;
        for (cycle->count = 0; !walks[id];) {
            walks[id] = *start + 1;
            *VEC_ADD(*cycle) = id;
            Id next = next_stuck(graph, stuck, id, previous);
            previous = id;
            id = next;
        }
        if (walks[id] != *start + 1) /* it led into an earlier walk */
            continue;
        keep_cycle(cycle, id);
        return true;
    }
    return false;
}
