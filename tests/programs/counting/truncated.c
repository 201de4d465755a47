/* Truncated receives, ended by each kind of wait and test with no statuses. It prints what it sees,
 * which the profiler must not change. 2 ranks. With the argument `fatal`, only one persistent
 * request, under the default error handler.
 * test-flags: -Wno-stringop-overflow */
#include "cases.h"

enum { FITS, TOO_LONG, LATER, GO };
typedef enum { WAITALL, TESTALL, WAITSOME, TESTSOME, WAITANY, WAYS } Way;

static int errors, last_class;

static void note_error(UNUSED MPI_Comm *comm, int *code, ...) {
    errors++;
    MPI_Error_class(*code, &last_class);
}

static MPI_Request post(int tag, int persistent) {
    MPI_Request request;
    int room = tag == TOO_LONG ? 4 : 8;
    (persistent ? MPI_Recv_init : MPI_Irecv)(&in[(size_t)8 * tag], room, MPI_BYTE, 1, tag, WORLD,
                                             &request);
    if (persistent)
        MPI_Start(&request);
    return request;
}

static int end(Way way, int count, MPI_Request *requests) {
    int done = 0, indices[3], result = MPI_SUCCESS;
    if (way == WAITALL)
        return MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    if (way == WAITSOME)
        return MPI_Waitsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
    if (way == WAITANY)
        return MPI_Waitany(1, &requests[TOO_LONG], indices, MPI_STATUS_IGNORE);
    while (!done && result == MPI_SUCCESS)
        result = way == TESTALL
                     ? MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE)
                     : MPI_Testsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
    return result;
}

static void signal_to(int other) { MPI_Send(out, 0, MPI_BYTE, other, GO, WORLD); }
static void await(int other) { MPI_Recv(in, 0, MPI_BYTE, other, GO, WORLD, MPI_STATUS_IGNORE); }

/* If `late`, the messages arrive during the call. If `pending`, a third comes only after it. */
static void trial(Way way, int persistent, int late, int pending) {
    if (rank == 1) {
        await(0);
        MPI_Send(out, 8, MPI_BYTE, 0, FITS, WORLD);
        MPI_Send(out, 8, MPI_BYTE, 0, TOO_LONG, WORLD);
        signal_to(0);
        await(0);
        MPI_Send(out, 8, MPI_BYTE, 0, LATER, WORLD);
        return;
    }
    MPI_Request requests[] = {post(FITS, 0), post(TOO_LONG, persistent), post(LATER, 0)};
    signal_to(1);
    if (!late)
        await(1);
    int class;
    MPI_Error_class(end(way, pending ? 3 : 2, requests), &class);
    printf("seen: way %d, persistent %d, late %d, pending %d: class %d, %d errors, the last %d, "
           "freed %d\n",
           way, persistent, late, pending, class, errors, last_class,
           requests[TOO_LONG] == MPI_REQUEST_NULL);
    if (late)
        await(1);
    signal_to(1);
    MPI_Wait(&requests[FITS], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[LATER], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    if (!strcmp(argv[1], "fatal")) {
        trial(WAITALL, 1, 0, 0);
        return MPI_Finalize();
    }
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    for (int persistent = 0; persistent < 2; persistent++) {
        trial(WAITALL, persistent, 1, 0);
        for (Way way = WAITALL; way < WAYS; way++)
            trial(way, persistent, 0, 0);
#ifdef OPEN_MPI /* MPICH waits for the third */
        trial(WAITALL, persistent, 0, 1);
#endif
    }
    return MPI_Finalize();
}
