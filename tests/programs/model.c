/* A small model whose phases sleep: model [NAME=VALUE...]
 *
 *   steps     how many there are
 *   dynamics  milliseconds in each, which the ranks share out
 *   serial    milliseconds of chemistry in each, however many ranks there are
 *   extra     milliseconds more of chemistry, on the last rank
 *   region    the name of the region around chemistry
 *   abort     1 for the last rank to call MPI_Abort at the end, while the others wait for it
 *
 * In each step a rank sends 8,000 bytes to the next, and reduces 8. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HALO = 1000 };

static int rank, size;
static char **arguments;
static volatile int phases; /* counting keeps the compiler from making tail calls */

static const char *text_option(const char *name, const char *fallback) {
    size_t length = strlen(name);
    for (char **word = arguments; *word; word++)
        if (!strncmp(*word, name, length) && (*word)[length] == '=')
            return *word + length + 1;
    return fallback;
}

static int option(const char *name) { return (int)strtol(text_option(name, "0"), NULL, 10); }

__attribute__((noinline)) static void dynamics(void) {
    static double out[HALO], in[HALO];
    usleep(1000 * option("dynamics") / size);
    MPI_Sendrecv(out, HALO, MPI_DOUBLE, (rank + 1) % size, 0, in, HALO, MPI_DOUBLE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    phases++;
}

__attribute__((noinline)) static void chemistry(void) {
    const char *region = text_option("region", "chemistry");
    double mass = 1;
    MPI_Pcontrol(1, region);
    usleep(1000 * (option("serial") + (rank == size - 1) * option("extra")));
    MPI_Allreduce(MPI_IN_PLACE, &mass, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Pcontrol(-1, region);
    phases++;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    arguments = argv + 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < option("steps"); step++) {
        MPI_Pcontrol(1, "step");
        dynamics();
        chemistry();
        MPI_Pcontrol(-1, "step");
    }
    if (option("abort") && rank == size - 1) {
        usleep(300000);
        MPI_Abort(MPI_COMM_WORLD, 7);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
