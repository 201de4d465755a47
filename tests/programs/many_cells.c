/* Fills megabytes of tables, so that snapshots and the final write take long enough to be
 * interrupted. Each rank adds its process id to the file "pids" once all have started. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static volatile int keep_frame;

static __attribute__((noinline)) void branch(int level, unsigned bits) {
    if (!level) {
        MPI_Send(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    } else if (bits & 1) {
        branch(level - 1, bits >> 1);
        keep_frame = 1;
    } else {
        keep_frame = 2;
        branch(level - 1, bits >> 1);
    }
    keep_frame = 3;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);
    FILE *pids = fopen("pids", "a");
    fprintf(pids, "%d\n", getpid());
    fclose(pids);
    for (unsigned bits = 0; bits < 1 << 14; bits++)
        branch(14, bits);
    for (int i = 0; i < 20; i++)
        MPI_Pcontrol(2);
    MPI_Finalize();
    return 0;
}
