/* Handles that are freed, and reused, by callbacks and by other threads.
 * test-flags: -pthread */
#include "cases.h"

#include <pthread.h>
#include <stdint.h>

static void in_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, function, argument);
    pthread_join(thread, NULL);
}

static void *free_type(void *type) {
    MPI_Type_free(type);
    return NULL;
}

static int free_type_in_callback(UNUSED MPI_Comm comm, UNUSED int key, void *type,
                                 UNUSED void *state) {
    free_type(type);
    return MPI_SUCCESS;
}

/* 1 rank sends itself 1, 10 and 100 bytes, with types that are likely to have one handle. */
static void reused_types(void) {
    MPI_Datatype type = type_of_size(1);
    MPI_Comm comm = comm_with_callback(free_type_in_callback, &type);
    send_to_self(1, type);
    MPI_Comm_free(&comm);
    type = type_of_size(10);
    send_to_self(1, type);
    in_thread(free_type, &type);
    type = type_of_size(100);
    send_to_self(1, type);
}

static void *free_midway(void *type) {
    MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(type);
    type_of_size(3);
    MPI_Recv(in, sizeof in, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

/* 1 rank sends 1,000 bytes with a type that another thread frees while the send blocks. */
static void freed_midway(void) {
    MPI_Datatype type = type_of_size(1000), copy = type;
    pthread_t thread;
    pthread_create(&thread, NULL, free_midway, &copy);
    MPI_Ssend(out, 1, type, 0, 0, WORLD);
    pthread_join(thread, NULL);
}

static void types(void) {
    reused_types();
    freed_midway();
}

static void *post_receive(void *request) {
    MPI_Irecv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, request);
    return NULL;
}

static void *send_and_wait(void *request) {
    MPI_Send(out, 8, MPI_BYTE, rank, 0, WORLD);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    return NULL;
}

/* 1 rank: 1,000 receives of 8 bytes, each posted by a thread that ends and completed by another. */
static void handed_over(void) {
    for (int i = 0; i < 1000; i++) {
        MPI_Request request;
        in_thread(post_receive, &request);
        in_thread(send_and_wait, &request);
    }
}

static void *churn(void *number) {
    int tag = *(int *)number;
    for (int i = 0; i < 2000; i++) {
        MPI_Datatype type = type_of_size(tag);
        MPI_Request pair[2];
        MPI_Irecv(&in[(size_t)100 * tag], 100, MPI_BYTE, 0, tag, WORLD, &pair[0]);
        MPI_Isend(out, 1, type, 0, tag, WORLD, &pair[1]);
        MPI_Type_free(&type);
        MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    }
    return NULL;
}

/* 1 rank: 4 threads each send 2,000 messages of 1, 2, 4 or 8 bytes, with a new type each time. */
static void churning(void) {
    pthread_t threads[4];
    int sizes[] = {1, 2, 4, 8};
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, churn, &sizes[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void *cancel_send(void *request) {
    int done;
    MPI_Cancel(request);
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    if (!done) {
        puts("skip: this MPI does not cancel sends");
        MPI_Recv(in, 10, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(request, MPI_STATUS_IGNORE);
    }
    return NULL;
}

/* 1 rank: a send of 10 bytes, which another thread cancels. */
static void cancelled_send(void) {
    MPI_Request request;
    MPI_Issend(out, 10, MPI_BYTE, 0, 0, WORLD, &request);
    in_thread(cancel_send, &request);
}

static int note_status(void *where, MPI_Status *status) {
    *(MPI_Status **)where = status;
    return MPI_SUCCESS;
}

static int free_nothing(UNUSED void *state) { return MPI_SUCCESS; }
static int cancel_nothing(UNUSED void *state, UNUSED int complete) { return MPI_SUCCESS; }

/* Imitates a fault of the network in a request that is done. Open MPI keeps the error in a status
 * within the request, and a generalized request shows where that is. */
static void wait_for_failure(MPI_Request *request) {
    MPI_Status *within;
    MPI_Request probe;
    MPI_Grequest_start(note_status, free_nothing, cancel_nothing, &within, &probe);
    MPI_Grequest_complete(probe);
    MPI_Request_get_status(probe, &(int){0}, MPI_STATUS_IGNORE);
    uintptr_t offset = (uintptr_t)within - (uintptr_t)probe;
    MPI_Request_free(&probe);
    ((MPI_Status *)((uintptr_t)*request + offset))->MPI_ERROR = MPI_ERR_OTHER;
    int result = MPI_Wait(request, MPI_STATUS_IGNORE);
    assert(result != MPI_SUCCESS);
}

static void wait_for_success(MPI_Request *request) { MPI_Wait(request, MPI_STATUS_IGNORE); }

static void fail_after_a_while(MPI_Request *request) {
    for (int round = 0; round < 10; round++) {
        MPI_Request barrier;
        MPI_Ibarrier(WORLD, &barrier);
        MPI_Wait(&barrier, MPI_STATUS_IGNORE);
    }
    wait_for_failure(request);
}

static void fail_after_a_look(MPI_Request *request) {
    for (int done = 0; !done;)
        MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE);
    wait_for_failure(request);
}

/* 2 ranks of Open MPI: each sends itself 10 bytes, and then 100 that fail. Of two reductions, of 1
 * and 2 bytes, the second fails, and so do the other collectives and a receive. */
static void failing_late(void) {
    MPI_Request good, bad;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Issend(out, 10, MPI_BYTE, rank, 0, WORLD, &good);
    MPI_Recv(in, 10, MPI_BYTE, rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&good, MPI_STATUS_IGNORE);
    MPI_Issend(out, 100, MPI_BYTE, rank, 0, WORLD, &bad);
    MPI_Recv(in, 100, MPI_BYTE, rank, 0, WORLD, MPI_STATUS_IGNORE);
    wait_for_failure(&bad);

    MPI_Iallreduce(out, in, 1, MPI_BYTE, MPI_BOR, WORLD, &good);
    MPI_Wait(&good, MPI_STATUS_IGNORE);
    MPI_Iallreduce(out, in, 2, MPI_BYTE, MPI_BOR, WORLD, &bad);
    fail_after_a_while(&bad);
    MPI_Iallgather(out, 3, MPI_BYTE, in, 3, MPI_BYTE, WORLD, &bad);
    fail_after_a_look(&bad);
    MPI_Ialltoall(out, 4, MPI_BYTE, in, 4, MPI_BYTE, WORLD, &bad);
    fail_after_a_look(&bad);
    MPI_Irecv(in, 50, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &bad);
    MPI_Send(out, 5, MPI_BYTE, rank, 0, WORLD);
    fail_after_a_look(&bad);
}

/* 1 rank of Open MPI. Of each kind of request, one moves 3 bytes and one fails to move 70.
 * Then a persistent receive fails. */
static void failing_kinds(void) {
    MPI_Request request;
    MPI_Win window;
    void *memory;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Win_allocate(70, 1, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_lock_all(0, window);
    for (int bytes = 3; bytes <= 70; bytes += 67) {
        void (*end)(MPI_Request *) = bytes == 3 ? wait_for_success : fail_after_a_look;
        MPI_Ssend_init(out, bytes, MPI_BYTE, 0, 0, WORLD, &request);
        MPI_Start(&request);
        MPI_Recv(in, bytes, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        end(&request);
        MPI_Rget_accumulate(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, 0, 0, bytes, MPI_BYTE,
                            MPI_BOR, window, &request);
        MPI_Win_flush_all(window);
        end(&request);
    }
    MPI_Recv_init(in, 5, MPI_BYTE, 0, 0, WORLD, &request);
    MPI_Startall(1, &request);
    MPI_Send(out, 5, MPI_BYTE, 0, 0, WORLD);
    fail_after_a_look(&request);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* 2 ranks of Open MPI each exchange 10 bytes with themselves, and then fail to do so twice. */
static void failing_both_ways(void) {
#if OMPI_MAJOR_VERSION >= 5
    MPI_Request request;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Isendrecv_replace(in, 10, MPI_BYTE, rank, 0, rank, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Isendrecv(out, 20, MPI_BYTE, rank, 0, in, 20, MPI_BYTE, rank, 0, WORLD, &request);
    fail_after_a_while(&request);
    MPI_Isendrecv(out, 30, MPI_BYTE, rank, 0, in, 30, MPI_BYTE, rank, 0, WORLD, &request);
    fail_after_a_look(&request);
#else
    puts("skip: only for Open MPI 5 and later");
#endif
}

/* 1 rank ends an epoch that it never began. */
static void failing_window(void) {
    MPI_Win window;
    void *memory;
    MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    int result = MPI_Win_complete(window);
    assert(result != MPI_SUCCESS);
    MPI_Win_free(&window);
}

static int free_comm_in_callback(UNUSED MPI_Comm comm, UNUSED int key, void *other,
                                 UNUSED void *state) {
    MPI_Comm_free(other);
    MPI_Comm_split(WORLD, 0, -rank, other);
    return MPI_SUCCESS;
}

static void first_to_last(MPI_Comm comm, int bytes) {
    int own;
    MPI_Comm_rank(comm, &own);
    if (own == 0)
        MPI_Send(out, bytes, MPI_BYTE, 1, 0, comm);
    else
        MPI_Recv(in, bytes, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
}

/* 2 ranks: 1 byte from 0 to 1; then a callback reverses the communicator, and 10 go from 1 to 0. */
static void replaced_comm(void) {
    MPI_Comm comm, holder = comm_with_callback(free_comm_in_callback, &comm);
    MPI_Comm_dup(WORLD, &comm);
    first_to_last(comm, 1);
    MPI_Comm_free(&holder);
    first_to_last(comm, 10);
}

static void *pile_up(void *comm) {
    enum { PENDING = 20000 };
    MPI_Request *pending = malloc(PENDING * sizeof *pending);
    char *room = malloc((size_t)PENDING * 4);
    for (int i = 0; i < PENDING; i++)
        MPI_Irecv(room + (size_t)i * 4, 4, MPI_BYTE, 0, 0, *(MPI_Comm *)comm, &pending[i]);
    for (int i = 0; i < PENDING; i++)
        MPI_Send(out, 1 + i % 4, MPI_BYTE, 0, 0, *(MPI_Comm *)comm);
    MPI_Waitall(PENDING, pending, MPI_STATUSES_IGNORE);
    free(room);
    free(pending);
    return NULL;
}

/* 1 rank: four threads each post 20,000 receives of 1 to 4 bytes, while the table grows. */
static void piled_up(void) {
    pthread_t threads[4];
    MPI_Comm comms[4];
    for (int i = 0; i < 4; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, pile_up, &comms[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

/* 1 rank: more receives than the image has records for, which the program never waits for. */
static void never_awaited(void) {
    static char byte;
    for (int i = 0; i < 70000; i++) {
        MPI_Irecv(&byte, 1, MPI_CHAR, 0, 0, WORLD, &(MPI_Request){0});
        MPI_Send("", 1, MPI_CHAR, 0, 0, WORLD);
    }
}

int main(int argc, char **argv) {
    /* Open MPI 4 has one-sided requests over messages only without threads. */
    int wanted = strcmp(argv[1], "failing_kinds") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided;
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    assert(provided >= wanted);
    MPI_Comm_rank(WORLD, &rank);
    CASE(types);
    CASE(handed_over);
    CASE(churning);
    CASE(piled_up);
    CASE(never_awaited);
    CASE(cancelled_send);
    CASE(failing_late);
    CASE(failing_kinds);
    CASE(failing_both_ways);
    CASE(failing_window);
    CASE(replaced_comm);
    return MPI_Finalize();
}
