/* Prints a field of its own /proc status, in KiB, once MPI and the profiler have been up a while.
 * With -DPRIVATE_MIB=N it has that much thread-local data, as from a THREADPRIVATE array. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef PRIVATE_MIB
_Thread_local char private_array[PRIVATE_MIB << 20];
#endif

int main(int argc, char **argv) {
    char line[256];
    MPI_Init(&argc, &argv);
    usleep(100000);
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, argv[1], strlen(argv[1])))
            printf("%ld\n", strtol(strchr(line, ':') + 1, NULL, 10));
    fclose(status);
    return MPI_Finalize();
}
