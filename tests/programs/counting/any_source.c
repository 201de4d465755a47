/* MPI_ANY_SOURCE receives into 4000 B buffers, completed by Waitall and Testany with statuses
 * ignored. 3 ranks. MPI_Send: 8 calls, 480 B (1->0 160 B, 2->0 320 B); MPI_Irecv: 8 calls, 480 B
 * received (32000 B posted); MPI_Waitall: 1 call. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

static int buf[8][1000];

int main(int argc, char **argv) {
    int rank, sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Request req[8];
        for (int i = 0; i < 8; i++)
            MPI_Irecv(buf[i], 1000, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &req[i]);
        MPI_Waitall(4, req, MPI_STATUSES_IGNORE);
        for (int done = 0, index, flag; done < 4; done += flag)
            MPI_Testany(4, req + 4, &index, &flag, MPI_STATUS_IGNORE);
        for (int i = 0; i < 8; i++)
            sum += buf[i][0];
        assert(sum == 12);
    } else {
        buf[0][0] = rank;
        for (int i = 0; i < 4; i++)
            MPI_Send(buf[0], 10 * rank, MPI_INT, 0, i, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
