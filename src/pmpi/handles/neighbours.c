/* The neighbours of a rank, in the order in which neighbour collectives take their blocks. */
#include "pmpi/handles/comms.h"

#include <stdlib.h>
#include <string.h>

/* The spare half takes the weights that MPI insists on returning. */
static Neighbours *new_neighbours(int sources, int destinations) {
    Neighbours *list =
        calloc(1, sizeof *list + (2 * ((size_t)sources + (size_t)destinations) + 1) * sizeof(int));
    if (list)
        *list = (Neighbours){sources, destinations};
    return list;
}

static Neighbours *both_ways(Neighbours *list) {
    if (list)
        memcpy(list->ranks + list->sources, list->ranks, (size_t)list->sources * sizeof(int));
    return list;
}

static Neighbours *on_grid(const LiveComm *comm) {
    int dimensions = 0;
    REAL(MPI_Cartdim_get)(comm->handle, &dimensions);
    Neighbours *list = new_neighbours(2 * dimensions, 2 * dimensions);
    for (int d = 0; list && d < dimensions; d++) {
        int *pair = list->ranks + 2 * (size_t)d;
        REAL(MPI_Cart_shift)(comm->handle, d, 1, &pair[0], &pair[1]);
    }
    return both_ways(list);
}

static Neighbours *in_graph(const LiveComm *comm) {
    int count = 0;
    REAL(MPI_Graph_neighbors_count)(comm->handle, comm->rank, &count);
    Neighbours *list = new_neighbours(count, count);
    if (list)
        REAL(MPI_Graph_neighbors)(comm->handle, comm->rank, count, list->ranks);
    return both_ways(list);
}

static Neighbours *in_distributed_graph(const LiveComm *comm) {
    int in = 0, out = 0, weighted;
    REAL(MPI_Dist_graph_neighbors_count)(comm->handle, &in, &out, &weighted);
    Neighbours *list = new_neighbours(in, out);
    if (list) {
        int *ranks = list->ranks, *weights = ranks + in + out;
        REAL(MPI_Dist_graph_neighbors)
        (comm->handle, in, ranks, weights, out, ranks + in, weights + in);
    }
    return list;
}

const Neighbours *comm_neighbours(LiveComm *comm) {
    if (comm->neighbours || !comm->size)
        return comm->neighbours;
    KEEP_ERRNO;
    int topology = MPI_UNDEFINED;
    REAL(MPI_Topo_test)(comm->handle, &topology);
    if (topology == MPI_CART)
        comm->neighbours = on_grid(comm);
    else if (topology == MPI_GRAPH)
        comm->neighbours = in_graph(comm);
    else if (topology == MPI_DIST_GRAPH)
        comm->neighbours = in_distributed_graph(comm);
    return comm->neighbours;
}
