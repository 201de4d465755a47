/* own_streams WHAT [early]: does something to its standard streams, after MPI_Init or before, and
 * leaves "result\n" in the file `result`, which stays open through MPI_Finalize. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int open_result(void) { return open("result", O_WRONLY | O_CREAT | O_APPEND, 0666); }

static void take_numbers(int first, int last) {
    int file = open_result();
    for (int number = first; number <= last; number++)
        dup2(file, number);
}

static void act(const char *what) {
    if (!strcmp(what, "reuse")) {
        fclose(stdout);
        fclose(stderr);
        open_result();
        open_result();
    } else if (!strcmp(what, "freopen")) {
        if (!freopen("result", "a", stdout) || !freopen("result", "a", stderr))
            _exit(1);
    } else if (!strcmp(what, "dup2")) {
        take_numbers(STDOUT_FILENO, STDERR_FILENO);
    } else if (!strcmp(what, "everything")) {
        take_numbers(STDOUT_FILENO, STDERR_FILENO);
        take_numbers(48, 100);
    }
}

int main(int argc, char **argv) {
    if (argc > 2)
        act(argv[1]);
    MPI_Init(&argc, &argv);
    if (argc == 2)
        act(argv[1]);
    if (!strcmp(argv[1], "print"))
        printf("{\"energy\": 1.5}");
    MPI_Barrier(MPI_COMM_WORLD);
    dprintf(open_result(), "result\n");
    return MPI_Finalize();
}
