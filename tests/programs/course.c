/* Two ranks, for the timeline. The first half of the run is paused. In the second, rank 0 holds
 * 64 MiB for a moment. With an argument, rank 1 hangs at once in opening that FIFO, and rank 0
 * waits for it for 3 s. */
#include <fcntl.h>
#include <mpi.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SPIKE_BYTES = 64 << 20 };

static void take_steps(int count) {
    for (int step = 0; step < count; step++) {
        usleep(20000);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void spike(void) {
    char *memory = mmap(NULL, SPIKE_BYTES, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(memory, 1, SPIKE_BYTES);
    munmap(memory, SPIKE_BYTES);
}

static void hang(int rank, const char *fifo) {
    if (rank == 1)
        open(fifo, O_RDONLY);
    alarm(3);
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1)
        hang(rank, argv[1]);
    MPI_Pcontrol(0);
    take_steps(50);
    MPI_Pcontrol(1);
    take_steps(10);
    if (rank == 0)
        spike();
    take_steps(50);
    return MPI_Finalize();
}
