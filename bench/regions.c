/* Prints the nanoseconds that a region's begin and end take together, through each interface.
 * bench/regions runs it with and without the profiler. */
#include <float.h>
#include <mpi.h>
#include <mpiprof.h>
#include <petscsys.h>
#include <stdio.h>
#include <time.h>

enum { PAIRS = 20000, ROUNDS = 100, NAMES = 256 };

void gstats_(const int *number, const int *action);
extern int gstats_is_on __asm__("__yomgstats_MOD_lstats");
void fortran_pair(void);

static PetscLogEvent event;
static char names[NAMES][32];

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void two_clocks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static void c_pair(void) {
    mpiprof_begin("dynamical core");
    mpiprof_end("dynamical core");
}

static void many_names_pair(void) {
    static unsigned turn;
    const char *name = names[turn++ % NAMES];
    mpiprof_begin(name);
    mpiprof_end(name);
}

static void pcontrol_pair(void) {
    MPI_Pcontrol(1, "dynamical core");
    MPI_Pcontrol(-1, "dynamical core");
}

static void gstats_pair(void) {
    static const int number = 102, start = 0, stop = 1;
    gstats_(&number, &start);
    gstats_(&number, &stop);
}

static void petsc_pair(void) {
    (void)PetscLogEventBegin(event, 0, 0, 0, 0);
    (void)PetscLogFlops(100);
    (void)PetscLogEventEnd(event, 0, 0, 0, 0);
}

static void measure(const char *label, void (*pair)(void)) {
    double best = DBL_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds(CLOCK_THREAD_CPUTIME_ID);
        for (int i = 0; i < PAIRS; i++)
            pair();
        double taken = seconds(CLOCK_THREAD_CPUTIME_ID) - start;
        best = taken < best ? taken : best;
    }
    printf("pair %s %.1f\n", label, 1e9 * best / PAIRS);
}

int main(int argc, char **argv) {
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscLogEventRegister("Event", PETSC_OBJECT_CLASSID, &event));
    for (int i = 0; i < NAMES; i++)
        snprintf(names[i], sizeof *names, "chemistry of species %d", i);
    measure("two-clocks", two_clocks);
    measure("C", c_pair);
    measure("C-256-names", many_names_pair);
    measure("Fortran", fortran_pair);
    measure("MPI_Pcontrol", pcontrol_pair);
    gstats_is_on = 0; /* the noise in fiat's own microsecond would hide our part */
    measure("GSTATS", gstats_pair);
    measure("PETSc-event", petsc_pair);
    return PetscFinalize();
}
