/* The members of communicators, as world ranks. Each distinct list is kept once, for good. */
#ifndef MPIPROF_PEERS_H
#define MPIPROF_PEERS_H

#include "pmpi/real.h"
#include "record/store.h"

typedef struct {
    uint32_t evenly_spaced; /* the size, if rank r is first + r * stride; or else 0 */
    int32_t first, stride;
    uint32_t size;
    const int32_t *ranks; /* if not evenly spaced */
    bool all_in_world;
    const ImageGroup *record;
    struct Family *families; /* the communicators with these members: see comm_rows.c */
} Peers;

/* For a communicator that is not valid. */
extern Peers unknown_peers;

void peers_open(MPI_Group world);

/* The first `size` of the group, which it takes over and frees. The size is the communicator's:
 * MPICH 5 gives a grid or graph that leaves ranks out the whole group of its parent. */
Peers *peers_of(MPI_Group group, int size);

INLINE int32_t world_rank(const Peers *peers, int rank) {
    if (LIKELY((uint32_t)rank < peers->evenly_spaced))
        return peers->first + rank * peers->stride;
    if (rank == MPI_ANY_SOURCE)
        return PARTNER_ANY;
    if (rank == MPI_PROC_NULL)
        return PARTNER_NULL;
    if ((uint32_t)rank < peers->size)
        return peers->ranks[rank];
    /* Past a list of members, the rank is the program's mistake. */
    return rank < 0 || peers->size ? PARTNER_NONE : PARTNER_FOLDED;
}

#endif
