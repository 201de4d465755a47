/* Sessions, without MPI_Init or beside it. 2 ranks. MPI_Send: 40 bytes from rank 1 to rank 0. */
#include "cases.h"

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
#else
static void use_session(UNUSED int ints) { puts("skip: this MPI has no sessions"); }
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
    return 0;
}
