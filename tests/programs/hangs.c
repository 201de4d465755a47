/* Hangs in several ways at once, each among its own ranks: "messages" on 9 ranks, or
 * "collectives" on 12; "killed" loses rank 1. Tests find the lines by the words in their comments.
 */
#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank, in[2], out;

static void receive_first(int partner) {
    MPI_Recv(in, 1, MPI_INT, partner, 5, WORLD, MPI_STATUS_IGNORE); /* receives */
    MPI_Send(&out, 1, MPI_INT, partner, 5, WORLD);
}

/* Ranks 2 to 4 swap halos, but 3 and 4 send nothing to each other. Rank 2 gets a step ahead.
 * Rank 4 has its requests at the end of a long array. */
static void swap_halos(void) {
    for (int step = 0; step < 2; step++) {
        MPI_Request requests[204];
        MPI_Status statuses[204];
        int count = 0;
        while (rank == 4 && count < 200)
            requests[count++] = MPI_REQUEST_NULL;
        for (int side = 0; side < 2; side++) {
            int partner = 2 + (rank - 1 + side) % 3;
            MPI_Irecv(&in[side], 1, MPI_INT, partner, 6, WORLD, &requests[count++]); /* posts */
            if (rank == 2 || partner == 2)
                MPI_Isend(&out, 1, MPI_INT, partner, 6, WORLD, &requests[count++]);
        }
        MPI_Waitall(count, requests, statuses); /* completes */
    }
}

static void poll_for(int partner) {
    MPI_Request request;
    MPI_Irecv(in, 1, MPI_INT, partner, 7, WORLD, &request);
    for (int done = 0; !done; usleep(1000))
        MPI_Test(&request, &done, MPI_STATUS_IGNORE); /* tests */
}

static void hang_in_messages(void) {
    if (rank < 2) {
        receive_first(1 - rank);
    } else if (rank < 5) {
        swap_halos();
    } else if (rank < 7) {
        poll_for(11 - rank);
    } else if (rank == 7) {
        MPI_Recv(in, 1, MPI_INT, 8, 1, WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Send(&out, 1, MPI_INT, 7, 2, WORLD); /* mistags */
        for (;;)
            pause();
    }
}

static void hang_in_collectives(void) {
    MPI_Comm pair;
    MPI_Comm_split(WORLD, rank / 2, rank, &pair);
    if (rank == 0 || rank == 2 || rank == 6)
        MPI_Barrier(pair); /* synchronises */
    else if (rank == 3)
        MPI_Allreduce(&out, in, 1, MPI_INT, MPI_SUM, pair); /* reduces */
    else if (rank == 4 || rank == 5)
        MPI_Bcast(in, 1, MPI_INT, 5 - rank, pair); /* broadcasts */
    else if (rank == 7)
        receive_first(6);
    else if (rank == 8 || rank == 9)
        MPI_Bcast(in, rank - 8, MPI_INT, 0, pair); /* miscounts */
    else if (rank > 9)
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, pair, MPI_STATUS_IGNORE); /* probes */
}

static void lose_a_rank(void) {
    MPI_Barrier(WORLD);
    if (rank == 1)
        raise(SIGKILL);
    receive_first(1);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    if (!strcmp(argv[1], "messages"))
        hang_in_messages();
    else if (!strcmp(argv[1], "collectives"))
        hang_in_collectives();
    else
        lose_a_rank();
    return MPI_Finalize();
}
