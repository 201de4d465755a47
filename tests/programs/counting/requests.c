/* Requests that end in unusual ways. 2 ranks. */
#include "cases.h"

static int query(UNUSED void *state, MPI_Status *status) {
    MPI_Status_set_elements(status, MPI_BYTE, 123);
    return MPI_Status_set_cancelled(status, 0);
}
static int release(UNUSED void *state) { return MPI_SUCCESS; }
static int cancel(UNUSED void *state, UNUSED int complete) { return MPI_SUCCESS; }

static void generalized(void) {
    MPI_Request request;
    MPI_Grequest_start(query, release, cancel, NULL, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* 3 starts of 200,000 bytes each, all before the first is received. */
static void restarted_early(void) {
    MPI_Request request;
    MPI_Buffer_attach(malloc(1 << 20), 1 << 20);
    MPI_Bsend_init(out, 200000, MPI_BYTE, 1 - rank, 1, WORLD, &request);
    for (int i = 0; i < 3; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 3; i++)
        MPI_Recv(in, sizeof in, MPI_BYTE, 1 - rank, 1, WORLD, MPI_STATUS_IGNORE);
}

static int finish_both(UNUSED MPI_Comm comm, UNUSED int key, void *pair, UNUSED void *state) {
    MPI_Cancel(pair);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    return MPI_SUCCESS;
}

/* Of 2 receives, a callback cancels one and completes the other, with 50 bytes. */
static void ended_in_callback(void) {
    MPI_Request pair[2];
    MPI_Comm comm = comm_with_callback(finish_both, pair);
    MPI_Irecv(out, 100, MPI_BYTE, MPI_ANY_SOURCE, 2, WORLD, &pair[0]);
    MPI_Irecv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 3, WORLD, &pair[1]);
    MPI_Send(out + 100, 50, MPI_BYTE, 1 - rank, 3, WORLD);
    MPI_Comm_free(&comm);
}

/* 7 bytes each way, of which a cancellation comes too late and the sender never waits. */
static void too_late(void) {
    MPI_Request receive, send;
    MPI_Irecv(in, 100, MPI_BYTE, 1 - rank, 4, WORLD, &receive);
    MPI_Issend(out, 7, MPI_BYTE, 1 - rank, 4, WORLD, &send);
    MPI_Request_free(&send);
    for (int arrived = 0; !arrived;)
        MPI_Request_get_status(receive, &arrived, MPI_STATUS_IGNORE);
    MPI_Cancel(&receive);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
}

static void unusual(void) {
    generalized();
    restarted_early();
    ended_in_callback();
    too_late();
}

/* One receive is freed before its message comes, and one is never completed. */
static void abandoned(void) {
    MPI_Request request;
    MPI_Irecv(in, 8, MPI_BYTE, 1 - rank, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Irecv(in + 8, 8, MPI_BYTE, 1 - rank, 0, WORLD, &request);
    for (int i = 0; i < 2; i++)
        MPI_Ssend(out, 8, MPI_BYTE, 1 - rank, 0, WORLD);
}

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
/* 3 starts of 4 partitions of 100 bytes, from rank 0 to rank 1. */
static void partitioned(void) {
    MPI_Request request;
    if (rank == 0)
        MPI_Psend_init(out, 4, 25, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(in, 4, 25, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 3; i++) {
        MPI_Start(&request);
        if (rank == 0)
            MPI_Pready_range(0, 3, request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

/* An exchange of 10 bytes, after one of 77 whose status may linger. */
static void both_ways(void) {
    MPI_Request request;
    MPI_Irecv(in, 77, MPI_BYTE, rank, 0, WORLD, &request);
    MPI_Send(out, 77, MPI_BYTE, rank, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Isendrecv(out, 10, MPI_BYTE, 1 - rank, 1, in, 10, MPI_BYTE, 1 - rank, 1, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void from_mpi_4(void) {
    both_ways();
    partitioned();
}
#else
static void from_mpi_4(void) { puts("skip: this MPI has no MPI_Isendrecv or partitions"); }
#endif

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    CASE(unusual);
    CASE(abandoned);
    CASE(from_mpi_4);
    return MPI_Finalize();
}
