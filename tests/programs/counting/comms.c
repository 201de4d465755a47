/* Many communicators.
 * test-flags: -pthread */
#include "cases.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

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
    /* These leave a rank out, which must not shift those that follow. */
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &comm);
    if (rank < 2)
        name_and_use(comm, "grid");
    MPI_Graph_create(WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &comm);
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
    /* Only the leaders' tags count. */
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, rank < 2 ? 9 : 0, &comm);
    name_and_use(comm, "inter");
    MPI_Comm_dup(comm, &comm);
    name_and_use(comm, "inter_dup");
    MPI_Intercomm_merge(comm, rank > 0, &comm);
    name_and_use(comm, "merged");
}

/* Duplicates both at once, starting with this rank's own choice. */
static void dup_in_own_order(const MPI_Comm parents[2], MPI_Comm children[2]) {
    MPI_Request pair[2];
    MPI_Comm_idup(parents[rank], &children[rank], &pair[0]);
    MPI_Comm_idup(parents[!rank], &children[!rank], &pair[1]);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
}

/* 2 ranks, 40 times: children and grandchildren of two parents, made in different orders. Each
 * of the four broadcasts its own size. */
static void own_order(void) {
    MPI_Comm parents[2], made[4];
    MPI_Comm_dup(WORLD, &parents[0]);
    MPI_Comm_dup(WORLD, &parents[1]);
    for (int round = 0; round < 40; round++) {
        dup_in_own_order(parents, made);
        dup_in_own_order(made, made + 2);
        for (int i = 0; i < 4; i++) {
            MPI_Bcast(out, i + 1, MPI_BYTE, 0, made[i]);
            MPI_Comm_free(&made[i]);
        }
    }
}

/* 2 ranks wait for each other, on the one that each made first. */
static void crossed(void) {
    MPI_Comm parents[2], made[2];
    MPI_Comm_dup(WORLD, &parents[0]);
    MPI_Comm_dup(WORLD, &parents[1]);
    dup_in_own_order(parents, made);
    MPI_Barrier(made[rank]);
}

static int dup_both(UNUSED MPI_Comm comm, UNUSED int key, void *pair, UNUSED void *state) {
    MPI_Comm_dup(WORLD, pair);
    MPI_Comm_dup(WORLD, (MPI_Comm *)pair + 1);
    return MPI_SUCCESS;
}

/* 2 ranks first use two communicators from a callback in different orders. */
static void from_callback(void) {
    MPI_Comm pair[2], holder = comm_with_callback(dup_both, pair);
    MPI_Request requests[2];
    MPI_Comm_free(&holder);
    MPI_Ibcast(out, 1 + rank, MPI_BYTE, 0, pair[rank], &requests[0]);
    MPI_Ibcast(in, 1 + !rank, MPI_BYTE, 0, pair[!rank], &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void any_order(void) {
    own_order();
    from_callback();
}

enum { MAKERS = 3 };
static MPI_Comm makers_parents[MAKERS];

static void *make_many(void *parent) {
    int own = (int)((MPI_Comm *)parent - makers_parents);
    for (int round = 0; round < 50; round++) {
        MPI_Comm comm, side;
        if (round % 2) {
            MPI_Comm_dup(makers_parents[own], &comm);
        } else {
            MPI_Comm_split(makers_parents[own], rank, 0, &side);
            MPI_Intercomm_create(side, 0, makers_parents[own], !rank, own, &comm);
            MPI_Comm_free(&side);
        }
        MPI_Bcast(in + 8 * own, own + 1, MPI_BYTE, rank || round % 2 ? 0 : MPI_ROOT, comm);
        MPI_Comm_free(&comm);
    }
    return NULL;
}

/* On 2 ranks, each of 3 threads makes 50, and broadcasts a size of its own on them. */
static void threads(void) {
    pthread_t makers[MAKERS];
    for (int i = 0; i < MAKERS; i++)
        MPI_Comm_dup(WORLD, &makers_parents[i]);
    for (int i = 0; i < MAKERS; i++)
        pthread_create(&makers[i], NULL, make_many, &makers_parents[(i + rank) % MAKERS]);
    for (int i = 0; i < MAKERS; i++)
        pthread_join(makers[i], NULL);
}

static void *join_sides(void *side) {
    MPI_Comm comm;
    int tag = (int)((MPI_Comm *)side - makers_parents);
    MPI_Intercomm_create(*(MPI_Comm *)side, 0, WORLD, rank == 0, tag, &comm);
    return NULL;
}

/* On 3 ranks, two threads each join rank 0 to the others, who come late. */
static void threads_at_once(void) {
    pthread_t makers[2];
    for (int i = 0; i < 2; i++)
        MPI_Comm_split(WORLD, rank > 0, 0, &makers_parents[i]);
    sleep(rank > 0);
    for (int i = 0; i < 2; i++)
        pthread_create(&makers[i], NULL, join_sides, &makers_parents[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(makers[i], NULL);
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

/* 1 rank makes 10,000, each from the one before, and 10,000 with a new tag each. */
static void ever_new(void) {
    MPI_Comm old, next;
    MPI_Group group;
    MPI_Comm_group(WORLD, &group);
    MPI_Comm_dup(WORLD, &old);
    for (int i = 0; i < 10000; i++) {
        MPI_Comm_dup(old, &next);
        MPI_Comm_free(&old);
        MPI_Barrier(old = next);
        MPI_Comm_create_group(WORLD, group, i, &next);
        MPI_Bcast(out, 3, MPI_BYTE, 0, next);
        MPI_Comm_free(&next);
    }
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
    int level = strstr(argv[1], "threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(WORLD, &rank);
    CASE(identity);
    CASE(any_order);
    CASE(crossed);
    CASE(threads);
    CASE(threads_at_once);
    CASE(grid);
    CASE(loop);
    CASE(ever_new);
    CASE(crowd);
    CASE(past_the_cap);
    return MPI_Finalize();
}
