/* Clauses for collectives. Their bytes are what this rank contributes and what it obtains, the
 * same in place or not. An argument that the standard calls ignored is never looked at. */
#ifndef MPIPROF_CLAUSES_COLLECTIVES_H
#define MPIPROF_CLAUSES_COLLECTIVES_H

#include "pmpi/clauses/posting.h"
#include "pmpi/handles/types.h"

extern HIDDEN bool synchronise_collectives;

/* The count and type of each rank's block: one for all, or an array. */
typedef struct {
    int64_t count;
    const int *counts;
    const MPI_Count *large_counts;
    MPI_Datatype type;
    const MPI_Datatype *types;
} Blocks;

/* clang-format off */
#define IF_OF_TYPE(Type, value) _Generic(value, Type: value, default: 0)
#define BLOCKS(count, type) ((Blocks){                                                             \
    _Generic(count, int: count, MPI_Count: count, default: 0), IF_OF_TYPE(const int *, count),     \
    IF_OF_TYPE(const MPI_Count *, count), IF_OF_TYPE(MPI_Datatype, type),                          \
    IF_OF_TYPE(const MPI_Datatype *, type)})
/* clang-format on */

INLINE uint64_t block_bytes(const Call *call, Blocks blocks, int i) {
    int64_t count = blocks.counts         ? blocks.counts[i]
                    : blocks.large_counts ? blocks.large_counts[i]
                                          : blocks.count;
    return count ? type_bytes(call->own, count, blocks.types ? blocks.types[i] : blocks.type) : 0;
}

INLINE uint64_t total_bytes(const Call *call, Blocks blocks, int count) {
    if (!blocks.counts && !blocks.large_counts)
        return block_bytes(call, blocks, 0) * (uint64_t)count;
    uint64_t total = 0;
    for (int i = 0; i < count; i++)
        total += block_bytes(call, blocks, i);
    return total;
}

/* An empty block is no message. */
INLINE void transfer_block(Call *call, int rank, uint64_t bytes, Direction direction) {
    if (bytes && rank != MPI_PROC_NULL) {
        call_transfers(call, world_rank(call->peers, rank), bytes, direction);
        call->bytes += bytes;
    }
}

INLINE void transfer_blocks(Call *call, Blocks blocks, Direction direction) {
    for (int rank = 0; rank < call->comm->peer_count; rank++)
        transfer_block(call, rank, block_bytes(call, blocks, rank), direction);
}

/* The root is shown as the partner while the call is under way, but is not one in the matrix. */
INLINE void before_root(Call *call, int root) {
    call->root = root;
    call->key.partner = world_rank(call->peers, root);
}

INLINE bool is_root(const Call *call) {
    return call->root == (call->comm->inter ? MPI_ROOT : call->comm->rank);
}

/* Whether this rank exchanges a block with the root. On an intercommunicator, the root's own
 * group does not. */
INLINE bool is_leaf(const Call *call) { return call->root >= 0; }

INLINE void before_joins(Call *call) {
    call->comm->record->collectives++;
    call->comm->record->last_collective = call->key.path;
    call->request = REQUEST_COLLECTIVE;
}

INLINE void during_synchronises(Call *call) {
    const LiveComm *comm = call->comm;
    /* The processes of another job may not have the setting, or the profiler. */
    if (UNLIKELY(synchronise_collectives) && comm->peers->all_in_world &&
        comm->members->all_in_world) {
        REAL(MPI_Barrier)(comm->handle);
        call->synchronised = clock_now() - call->started;
    }
}

INLINE void moves_without_partner(Call *call, uint64_t bytes, bool sends, bool receives) {
    call->key.partner = PARTNER_NONE;
    call->sent = (Flow){sends, bytes};
    call->received = (Flow){receives, bytes};
    if (sends || receives)
        call_moves(call, bytes);
}

INLINE uint64_t rooted_bytes(const Call *call, int64_t count, MPI_Datatype type) {
    return is_root(call) || is_leaf(call) ? type_bytes(call->own, count, type) : 0;
}

INLINE void after_broadcast(Call *call, int64_t count, MPI_Datatype type) {
    moves_without_partner(call, rooted_bytes(call, count, type), is_root(call),
                          is_leaf(call) && !is_root(call));
}

INLINE void after_reduce(Call *call, int64_t count, MPI_Datatype type) {
    moves_without_partner(call, rooted_bytes(call, count, type), is_leaf(call), is_root(call));
}

INLINE void after_allreduce(Call *call, int64_t count, MPI_Datatype type) {
    moves_without_partner(call, type_bytes(call->own, count, type), true, true);
}

INLINE void after_exscan(Call *call, int64_t count, MPI_Datatype type) {
    moves_without_partner(call, type_bytes(call->own, count, type), true, call->comm->rank > 0);
}

/* The whole vector gives the call its size, which is thus the same on all ranks. */
INLINE void book_reduce_scatter(Call *call, Blocks results) {
    call_transfers(call, PARTNER_NONE, block_bytes(call, results, call->comm->rank), RECEIVED);
    call_sends(call, total_bytes(call, results, call->comm->size));
}
#define after_reduce_scatter(call, count, type) book_reduce_scatter(call, BLOCKS(count, type))

INLINE void book_allgather(Call *call, const void *buffer, Blocks own, Blocks all) {
    uint64_t given = block_bytes(call, buffer == MPI_IN_PLACE ? all : own, call->comm->rank);
    call_transfers(call, PARTNER_NONE, given, SENT);
    call_receives(call, total_bytes(call, all, call->comm->peer_count));
}
#define after_allgather(call, buffer, count, type, all_counts, all_type)                           \
    book_allgather(call, buffer, BLOCKS(count, type), BLOCKS(all_counts, all_type))

/* A gather if `upward` is SENT, a scatter if it is RECEIVED. */
INLINE void book_with_root(Call *call, const void *buffer, Blocks own, Blocks all,
                           Direction upward) {
    bool in_place = is_root(call) && buffer == MPI_IN_PLACE;
    if (is_leaf(call))
        transfer_block(call, call->root, block_bytes(call, in_place ? all : own, call->comm->rank),
                       upward);
    if (is_root(call))
        transfer_blocks(call, all, upward == SENT ? RECEIVED : SENT);
    call->key.partner = PARTNER_NONE;
    call_moves(call, call->bytes);
}
#define after_gather(call, buffer, count, type, all_counts, all_type)                              \
    book_with_root(call, buffer, BLOCKS(count, type), BLOCKS(all_counts, all_type), SENT)
#define after_scatter(call, buffer, all_counts, all_type, count, type)                             \
    book_with_root(call, buffer, BLOCKS(count, type), BLOCKS(all_counts, all_type), RECEIVED)

INLINE void book_alltoall(Call *call, const void *buffer, Blocks out, Blocks in) {
    transfer_blocks(call, buffer == MPI_IN_PLACE ? in : out, SENT);
    transfer_blocks(call, in, RECEIVED);
    call_moves(call, call->bytes);
}
#define after_alltoall(call, buffer, out_counts, out_types, in_counts, in_types)                   \
    book_alltoall(call, buffer, BLOCKS(out_counts, out_types), BLOCKS(in_counts, in_types))

INLINE void transfer_with_neighbours(Call *call, const int *ranks, int count, Blocks blocks,
                                     Direction direction) {
    for (int i = 0; i < count; i++)
        if (ranks[i] != MPI_PROC_NULL)
            transfer_block(call, ranks[i], block_bytes(call, blocks, i), direction);
}

INLINE void book_neighbours(Call *call, Blocks out, Blocks in) {
    const Neighbours *list = comm_neighbours(call->comm);
    if (!list)
        return;
    transfer_with_neighbours(call, list->ranks + list->sources, list->destinations, out, SENT);
    transfer_with_neighbours(call, list->ranks, list->sources, in, RECEIVED);
    call_moves(call, call->bytes);
}
#define after_neighbours(call, out_counts, out_types, in_counts, in_types)                         \
    book_neighbours(call, BLOCKS(out_counts, out_types), BLOCKS(in_counts, in_types))

#endif
