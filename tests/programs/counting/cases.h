/* For programs that hold several cases, of which the first argument names one. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define UNUSED __attribute__((unused))
#define CASE(name)                                                                                 \
    if (!strcmp(argv[1], #name))                                                                   \
    name()

static int rank;
static char out[1 << 20], in[1 << 20];

/* Sends this rank `count` of `type`, which MPI_Sendrecv then shows in bytes. */
static inline void send_to_self(int count, MPI_Datatype type) {
    MPI_Sendrecv(out, count, type, rank, 99, in, sizeof in, MPI_BYTE, rank, 99, WORLD,
                 MPI_STATUS_IGNORE);
}

static inline MPI_Datatype type_of_size(int bytes) {
    MPI_Datatype type;
    MPI_Type_contiguous(bytes, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}

/* MPI_Comm_free on the result calls `callback`. */
static inline MPI_Comm comm_with_callback(MPI_Comm_delete_attr_function *callback, void *value) {
    MPI_Comm comm;
    int key;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callback, &key, NULL);
    MPI_Comm_set_attr(comm, key, value);
    return comm;
}
