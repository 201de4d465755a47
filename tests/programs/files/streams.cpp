// Text through C++ streams and scanf: streams SECONDS. It prints the seconds of each routine.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#define ROUTINE extern "C" __attribute__((noinline)) void

static volatile double sum;

ROUTINE write_stream() {
    std::ofstream file("tiny.txt");
    file.precision(200);
    for (int i = 1; i < 20000; i++)
        file << 1e-300 / i << '\n';
}

ROUTINE read_stream() {
    std::ifstream file("tiny.txt");
    for (double value; file >> value;)
        sum = sum + value;
}

// Long numbers take glibc into its assembly for big integers.
ROUTINE scan_text() {
    FILE *file = fopen("tiny.txt", "r");
    for (double value; fscanf(file, "%lf", &value) == 1;)
        sum = sum + value;
    fclose(file);
}

static void repeat(const char *name, void (*routine)(), double seconds) {
    double started = MPI_Wtime();
    do
        routine();
    while (MPI_Wtime() < started + seconds);
    printf("%s %.6f\n", name, MPI_Wtime() - started);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    repeat("write_stream", write_stream, atof(argv[1]));
    repeat("read_stream", read_stream, atof(argv[1]));
    repeat("scan_text", scan_text, atof(argv[1]));
    MPI_Finalize();
}
