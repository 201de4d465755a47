/* Would notice any message or collective of the profiler's that met one of its own. Each rank makes
 * ten calls of MPI_Allreduce, and rank 0 prints "mingled". Then, by argv[1]:
 *   hold     makes the file "ready", and waits for the file "go"
 *   abort    rank 0 aborts
 *   closing  replaces the profiler's descriptors with a file, "victim"; the last rank then aborts
 *   zone     sets TZ, and prints the hour at which time began there
 *   die      rank 2 is killed, and the others finish
 * test-flags: -D_GNU_SOURCE */
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, size;

static void pass_round(void) {
    int got = -1, from = (rank + size - 1) % size;
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 7, &got, 1, MPI_INT, MPI_ANY_SOURCE,
                 MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    assert(got == from && status.MPI_SOURCE == from && status.MPI_TAG == 7);
}

static void add_up(void) {
    int sum = 0;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == size * (size - 1) / 2);
}

static void replace_descriptors(void) {
    int victim = open("victim", O_RDWR | O_CREAT, 0666), replaced = 0;
    for (int number = 3; number < 256; number++) {
        char path[64], target[64] = "";
        snprintf(path, sizeof path, "/proc/self/fd/%d", number);
        if (readlink(path, target, sizeof target - 1) > 0 && strstr(target, "memfd:mpiprof"))
            replaced += dup2(victim, number) == number;
    }
    assert(replaced);
}

int main(int argc, char **argv) {
    const char *then = argc > 1 ? argv[1] : "";
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!strcmp(then, "closing"))
        replace_descriptors();
    pass_round();
    for (int i = 0; i < 10; i++)
        add_up();
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (!strcmp(then, "hold") && close(creat("ready", 0666)) == 0)
        while (access("go", F_OK) != 0)
            usleep(10000);
    if ((!strcmp(then, "abort") && rank == 0) || (!strcmp(then, "closing") && rank == size - 1))
        MPI_Abort(MPI_COMM_WORLD, 3);
    if (!strcmp(then, "abort") || !strcmp(then, "closing"))
        MPI_Barrier(MPI_COMM_WORLD);
    if (!strcmp(then, "die") && rank == 2)
        usleep(200000), raise(SIGKILL);
    if (!strcmp(then, "zone") && setenv("TZ", "EAST-5", 1) == 0)
        printf("hour %d\n", localtime_r(&(time_t){0}, &(struct tm){0})->tm_hour);
    if (rank == 0)
        puts("mingled");
    return MPI_Finalize();
}
