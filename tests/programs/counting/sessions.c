/* Sessions, without MPI_Init or beside it. 2 ranks. MPI_Send: 40 bytes from rank 1 to rank 0. */
#include "cases.h"

#ifdef MPI_SESSION_NULL
static void use_session(void) {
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
        MPI_Send(out, 10, MPI_INT, 1, 0, reversed);
    else
        MPI_Recv(in, 99, MPI_INT, MPI_ANY_SOURCE, 0, reversed, MPI_STATUS_IGNORE);
    MPI_Comm_free(&reversed);
    MPI_Comm_free(&all);
    MPI_Session_finalize(&session);
}
#else
static void use_session(void) { puts("skip: this MPI has no sessions"); }
#endif

static void alone(void) { use_session(); }

static void beside_world(void) {
    MPI_Init(NULL, NULL);
    use_session();
    MPI_Finalize();
}

int main(int argc, char **argv) {
    CASE(alone);
    CASE(beside_world);
    return 0;
}
