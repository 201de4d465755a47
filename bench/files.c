/* Does one kind of work for two seconds, for the cost of its samples: files compute|read|format */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char buffer[1 << 20];

static void work(const char *kind, FILE *file) {
    if (!strcmp(kind, "read")) {
        for (int i = 0; i < 100; i++)
            buffer[0] = (char)pread(fileno(file), buffer, sizeof buffer, 0);
    } else if (!strcmp(kind, "format")) {
        for (int i = 1; i < 10000; i++)
            fprintf(file, "%.17g\n", 1.0 / i);
    } else {
        for (volatile int i = 0; i < 3000000; i++)
            continue;
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    FILE *file = tmpfile();
    if (argc != 2 || !file || fwrite(buffer, sizeof buffer, 1, file) != 1 || fflush(file) != 0)
        return 1;
    for (double end = MPI_Wtime() + 2; MPI_Wtime() < end;)
        work(argv[1], file);
    MPI_Finalize();
}
