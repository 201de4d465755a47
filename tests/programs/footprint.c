/* Prints a field of its own /proc status, in KiB, once MPI and the profiler have been up a while.
 * With -DPRIVATE_MIB=N it has that much thread-local data, as from a THREADPRIVATE array.
 * With no field, it prints by how much MPI_Finalize raises its peak resident size. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef PRIVATE_MIB
_Thread_local char private_array[PRIVATE_MIB << 20];
#endif

static long field(const char *name) {
    char line[256];
    long kib = -1;
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, name, strlen(name)))
            kib = strtol(strchr(line, ':') + 1, NULL, 10);
    fclose(status);
    return kib;
}

static long reset_peak(void) {
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (control) {
        fputs("5", control);
        fclose(control);
    }
    return field("VmHWM");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    if (argc > 1) {
        usleep(100000);
        printf("%ld\n", field(argv[1]));
        return MPI_Finalize();
    }
    long before = reset_peak();
    MPI_Finalize();
    printf("%ld\n", field("VmHWM") - before);
    return 0;
}
