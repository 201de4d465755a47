/* Sessions, without MPI_Init or beside it. 2 ranks. MPI_Send: 40 bytes from rank 1 to rank 0. */
#include "cases.h"

#include <stdbool.h>
#include <stdlib.h>

#ifdef MPI_SESSION_NULL
static void use_session(int ints) {
    MPI_Session session;
    MPI_Group group;
    MPI_Comm all, reversed;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
    MPI_Group_free(&group);
    MPI_Comm_rank(all, &rank);
    MPI_Comm_split(all, 0, -rank, &reversed);
    if (rank == 1)
        MPI_Send(out, 1, type_of_size(4 * ints), 1, 0, reversed);
    else
        MPI_Recv(in, 99, MPI_BYTE, MPI_ANY_SOURCE, 0, reversed, MPI_STATUS_IGNORE);
    MPI_Comm_free(&reversed);
    MPI_Comm_free(&all);
    MPI_Session_finalize(&session);
}

/* As a library does that only rank 1 uses. Its session lasts longer than MPI_COMM_WORLD. */
static void around_world(void) {
    MPI_Session session;
    bool has_session = strtol(getenv("PMIX_RANK") ?: getenv("PMI_RANK") ?: "0", NULL, 10) == 1;
    if (has_session)
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Init(NULL, NULL);
    MPI_Finalize();
    if (has_session)
        MPI_Session_finalize(&session);
}

static void left_open(void) {
    MPI_Session session;
    MPI_Init(NULL, NULL);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Finalize();
}
#else
static void use_session(UNUSED int ints) { puts("skip: this MPI has no sessions"); }
static void around_world(void) { use_session(0); }
static void left_open(void) { use_session(0); }
#endif

static void alone(void) { use_session(10); }

/* The first session leaves its type for MPI to free. */
static void one_after_another(void) {
    use_session(1);
    use_session(9);
}

static void beside_world(void) {
    MPI_Init(NULL, NULL);
    use_session(10);
    MPI_Finalize();
}

int main(UNUSED int argc, char **argv) {
    CASE(alone);
    CASE(one_after_another);
    CASE(beside_world);
    CASE(around_world);
    CASE(left_open);
    return 0;
}
