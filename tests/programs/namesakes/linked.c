/* Is linked with library.c, and looks for PETSc, which it lacks. test-flags: -ldl */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

double compute(void);
int PetscLogStagePop(void) __attribute__((weak));

int main(int argc, char **argv) {
    double before = compute();
    MPI_Init(&argc, &argv);
    const int *variable = dlsym(RTLD_DEFAULT, "gstats_label_");
    printf("results %g %g %d, probes %d %d %d\n", before, compute(), variable[2],
           PetscLogStagePop != NULL, dlsym(RTLD_DEFAULT, "PetscLogSet") != NULL,
           dlsym(RTLD_NEXT, "PetscLogSet") != NULL);
    return MPI_Finalize();
}
