/* Faults, sleeps and computes in a team, and has `perf stat --control` count just that.
 * test-flags: -fopenmp */
#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEPS = 200, BYTES = 1 << 20 };

static void tell_perf(const char *command) {
    char answer[8];
    int control = open("control", O_WRONLY), answers = open("answers", O_RDONLY);
    if (write(control, command, strlen(command)) < 0 || read(answers, answer, sizeof answer) <= 0)
        abort();
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    tell_perf("enable\n");
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel
        {
            char *memory =
                mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            for (int pass = 0; pass < 100; pass++)
                memset(memory, pass, BYTES);
            munmap(memory, BYTES);
            for (int nap = 0; nap < 5; nap++)
                usleep(100);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    tell_perf("disable\n");
    MPI_Finalize();
}
