/* Calls that fail. It prints what it sees of them, which the profiler must not change. 2 ranks. */
#include "cases.h"

#include <setjmp.h>

#if MPI_VERSION >= 5
#define FROM_INTEGER(Kind) MPI_##Kind##_fromint
#else
#define FROM_INTEGER(Kind) MPI_##Kind##_f2c
#endif

static int handled;

static void count_error(UNUSED MPI_Comm *comm, UNUSED int *code, ...) { handled++; }

static void use_handler(MPI_Errhandler handler) {
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
}

static void handle_with(MPI_Comm_errhandler_function *function) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(function, &handler);
    use_handler(handler);
}

static void show(const char *call, int code) {
    int class;
    MPI_Error_class(code, &class);
    printf("seen: %s gives class %d, after %d errors\n", call, class, handled);
}
#define SHOW(call) show(#call, call)

static void bad_arguments(void) {
    MPI_Request request;
    SHOW(MPI_Send(out, 1, MPI_INT, 77, 0, WORLD));
    SHOW(MPI_Send(out, -1, MPI_INT, 0, 0, WORLD));
    SHOW(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
    SHOW(MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
    /* What Fortran passes when its arguments are in the wrong order. */
    SHOW(MPI_Ssend(out, 1, FROM_INTEGER(Type)(123456), 0, 0, WORLD));
    SHOW(MPI_Ssend(out, 1, MPI_INT, 0, 0, FROM_INTEGER(Comm)(123456)));
    SHOW(MPI_Issend(out, 1, MPI_INT, 0, -5, WORLD, &request));
    SHOW(MPI_Bcast(out, 1, MPI_INT, 77, WORLD));
    SHOW(MPI_Testall(-1, &request, &(int){0}, MPI_STATUSES_IGNORE));
}

/* Rank 1 sends 8 bytes with each of these tags. */
enum { TAGS = 8 };

/* Of the messages with odd tags, only 4 bytes fit. */
static MPI_Request post(int tag) {
    MPI_Request request;
    MPI_Irecv(&in[(size_t)8 * tag], tag % 2 ? 4 : 8, MPI_BYTE, 1, tag, WORLD, &request);
    return request;
}

static void truncation(void) {
    MPI_Request pair[2];
    MPI_Status statuses[2];
    int done, indices[2];
    MPI_Probe(1, TAGS - 1, WORLD, MPI_STATUS_IGNORE);
    SHOW(MPI_Recv(in, 4, MPI_BYTE, 1, 0, WORLD, MPI_STATUS_IGNORE));
    pair[0] = post(1);
    SHOW(MPI_Wait(pair, MPI_STATUS_IGNORE));
    pair[0] = post(2), pair[1] = post(3);
    /* Without statuses, Open MPI 5 would overlook the error. */
    SHOW(MPI_Waitall(2, pair, statuses));
    SHOW(MPI_Waitall(2, pair, MPI_STATUSES_IGNORE));
    pair[0] = post(5), pair[1] = post(4);
    SHOW(MPI_Waitsome(2, pair, &done, indices, MPI_STATUSES_IGNORE));
    SHOW(MPI_Waitall(2, pair, MPI_STATUSES_IGNORE));
    MPI_Recv_init(in, 4, MPI_BYTE, 1, 7, WORLD, pair);
    MPI_Start(pair);
    SHOW(MPI_Wait(pair, MPI_STATUS_IGNORE));
    MPI_Wait(pair, MPI_STATUS_IGNORE); /* it is no longer active */
    pair[0] = post(6);
    SHOW(MPI_Wait(pair, MPI_STATUS_IGNORE));
}

static void returning(void) {
    handle_with(count_error);
    for (int tag = 0; rank == 1 && tag < TAGS; tag++)
        MPI_Send(out, 8, MPI_BYTE, 0, tag, WORLD);
    if (rank == 0) {
        bad_arguments();
        truncation();
    }
}

static jmp_buf way_out;

static void jump_out(UNUSED MPI_Comm *comm, UNUSED int *code, ...) { longjmp(way_out, 1); }

/* The array is never written, so whatever an earlier call left in its place stays there. */
static __attribute__((noinline)) void call_below(size_t bytes, int destination) {
    char gap[bytes];
    __asm__ volatile("" : : "r"(gap) : "memory");
    if (destination)
        MPI_Send(out, 1, MPI_INT, destination, 0, WORLD);
    else
        send_to_self(10, MPI_BYTE);
    __asm__ volatile("" : : "r"(gap) : "memory");
}

/* After each of 2 failed sends comes a good call: from higher up the stack, then from lower down.
 */
static void jumping(void) {
    handle_with(jump_out);
    if (!setjmp(way_out))
        call_below(4000, 77);
    call_below(16, 0);
    if (!setjmp(way_out))
        call_below(4000, 77);
    call_below(100000, 0);
}

static void tell_self(UNUSED MPI_Comm *comm, UNUSED int *code, ...) { send_to_self(1, MPI_BYTE); }

static int tell_self_when_freed(UNUSED MPI_Comm comm, UNUSED int key, UNUSED void *value,
                                UNUSED void *state) {
    send_to_self(1, MPI_BYTE);
    return MPI_SUCCESS;
}

/* 2 ranks. An error handler of rank 0 leaves a wait, and another sends a message. */
static void unseen_in_handlers(void) {
    if (rank == 1) {
        MPI_Send(out, 8, MPI_BYTE, 0, 1, WORLD);
        return;
    }
    static MPI_Request request;
    handle_with(jump_out);
    request = post(1);
    if (!setjmp(way_out))
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    handle_with(tell_self);
    MPI_Send(out, 1, MPI_INT, 77, 0, WORLD);
}

#define FOUR(each, name) each(name##0) each(name##1) each(name##2) each(name##3)
#define SIXTEEN(each) FOUR(each, a) FOUR(each, b) FOUR(each, c) FOUR(each, d)
#define DEFINE_HANDLER(name)                                                                       \
    static void handler_##name(UNUSED MPI_Comm *comm, UNUSED int *code, ...) { puts("ran " #name); }
#define TRY_HANDLER(name)                                                                          \
    handle_with(handler_##name);                                                                   \
    MPI_Comm_call_errhandler(WORLD, MPI_ERR_OTHER);
SIXTEEN(DEFINE_HANDLER)
DEFINE_HANDLER(extra)

static void many_handlers(void) {
    SIXTEEN(TRY_HANDLER)
    TRY_HANDLER(extra)
}

static void unseen_in_attribute(void) {
    MPI_Comm comm = comm_with_callback(tell_self_when_freed, NULL);
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    CASE(returning);
    CASE(jumping);
    CASE(many_handlers);
    CASE(unseen_in_handlers);
    CASE(unseen_in_attribute);
    return MPI_Finalize();
}
