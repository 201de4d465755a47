/* Many communicators. */
#include "cases.h"

#include <malloc.h>

/* Only world rank 0 gives the name, so the others' calls have it only if they are seen to be on
 * the same communicator. */
static void name_and_use(MPI_Comm comm, const char *name) {
    if (rank == 0)
        MPI_Comm_set_name(comm, name);
    MPI_Barrier(comm);
}

static __attribute__((noinline)) void dup_and_free(void) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_free(&comm);
}

/* 3 ranks make communicators with the same members, in every way. */
static void identity(void) {
    MPI_Comm comm, side;
    MPI_Group group;
    MPI_Request request;
    /* Rank 0 makes these at two places, and the others at one. */
    for (int i = 0; i < 40; i++)
        if (rank == 0 && i > 36) {
            MPI_Comm_dup(WORLD, &comm);
            MPI_Comm_free(&comm);
        } else {
            dup_and_free();
        }
    MPI_Comm_dup(WORLD, &comm);
    name_and_use(comm, "dup");
    MPI_Comm_idup(WORLD, &comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    name_and_use(comm, "idup");
    MPI_Comm_split(WORLD, 0, 0, &comm);
    name_and_use(comm, "split");
    MPI_Comm_group(WORLD, &group);
    MPI_Comm_create(WORLD, group, &comm);
    name_and_use(comm, "create");
    MPI_Comm_create_group(WORLD, group, 0, &comm);
    name_and_use(comm, "create_group");
    MPI_Comm_split(WORLD, rank > 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, 0, &comm);
    name_and_use(comm, "inter");
    MPI_Comm_dup(comm, &comm);
    name_and_use(comm, "inter_dup");
    MPI_Intercomm_merge(comm, rank > 0, &comm);
    name_and_use(comm, "merged");
}

/* On a grid of 2 by 1 that wraps round in its second dimension, 1 byte goes down, 2 go up and 3
 * go each way round. */
static void grid(void) {
    MPI_Comm comm;
    int sent[] = {1, 2, 3, 3}, received[] = {2, 1, 3, 3}, places[] = {0, 4, 8, 12};
    MPI_Cart_create(WORLD, 2, (int[]){2, 1}, (int[]){0, 1}, 0, &comm);
    MPI_Neighbor_alltoallv(out, sent, places, MPI_BYTE, in, received, places, MPI_BYTE, comm);
}

/* 1 rank makes, uses and frees 100,000, and fails if the heap grows with them. */
static void loop(void) {
    size_t early = 0;
    for (int i = 0; i < 100000; i++) {
        MPI_Comm comm;
        if (i % 2)
            MPI_Comm_dup(WORLD, &comm);
        else
            MPI_Comm_split(WORLD, 0, 0, &comm);
        MPI_Bcast(out, 3, MPI_BYTE, 0, comm);
        MPI_Comm_free(&comm);
        if (i == 1000)
            early = mallinfo2().uordblks;
    }
    assert(mallinfo2().uordblks < early + 500000);
}

static __attribute__((noinline)) void branch_out(int depth, int bytes) {
    if (depth == 0) {
        MPI_Request request;
        MPI_Irecv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &request);
        MPI_Send(out, bytes, MPI_BYTE, 0, 0, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        branch_out(depth - 1, bytes);
        branch_out(depth - 1, bytes);
    }
    __asm__ volatile("");
}

/* 2 ranks. Rank 0 alone fills its tables, with 8,192 messages of 5 bytes on paths of their own.
 * Both then use a communicator with new members. */
static void past_the_cap(void) {
    MPI_Comm reversed;
    MPI_Request request;
    if (rank == 0)
        branch_out(13, 5);
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Alltoall(out, 3, MPI_BYTE, in, 3, MPI_BYTE, reversed);
    MPI_Recv_init(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 0, reversed, &request);
    MPI_Start(&request);
    MPI_Ssend(out, 7, MPI_BYTE, rank, 0, reversed);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

/* 2 ranks, three times: make 200, broadcast i bytes on the i-th, and free them in orders of their
 * own. If the ranks took up different records, those would not have equal bytes. */
static void crowd(void) {
    enum { CROWD = 200 };
    MPI_Comm comms[CROWD];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < CROWD; i++)
            MPI_Comm_dup(WORLD, &comms[i]);
        for (int i = 0; i < CROWD; i++)
            MPI_Bcast(out, i + 1, MPI_BYTE, 0, comms[i]);
        for (int i = 0; i < CROWD; i++)
            MPI_Comm_free(&comms[(rank ? 7 : 13) * i % CROWD]);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    CASE(identity);
    CASE(grid);
    CASE(loop);
    CASE(crowd);
    CASE(past_the_cap);
    return MPI_Finalize();
}
