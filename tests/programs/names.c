/* Calls MPI from an inlined function, and from functions with the symbols of other languages. */
#include <mpi.h>
#include <stdlib.h>

static int rank;

#define CALLER(name, symbol)                                                                       \
    __attribute__((noinline)) int name(void) __asm__(symbol);                                      \
    int name(void) { return MPI_Comm_rank(MPI_COMM_WORLD, &rank) + __LINE__; }

CALLER(gnu, "__chem_MOD_gnu.constprop.0")
CALLER(submodule, "__chem.gas_MOD_sub")
CALLER(intel, "chem_mp_intel_")
CALLER(contained, "chem_mp_host_IP_inner_")
CALLER(cray, "cray$chem_")
CALLER(flang, "_QMchemPflang")
CALLER(external, "external_._omp_fn.0")
CALLER(program, "MAIN__")
CALLER(method, "_ZN5ocean4Grid4swapEid.cold")
CALLER(wrapper, "_ZN5ESMCI3VMK7barrierEv")

static inline __attribute__((always_inline)) int inlined(void) {
    return MPI_Barrier(MPI_COMM_WORLD) + 1; /* innermost */
}

__attribute__((noinline)) static int outer(void) { return inlined() + 1; }
#ifdef ALIASES
int outer_long(void) __attribute__((alias("outer")));
int outer2(void) __attribute__((alias("outer")));
int outer_longer(void) __attribute__((alias("outer")));
int outer64(void) __attribute__((alias("outer")));
#endif

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int sum = gnu() + submodule() + intel() + contained() + cray() + flang() + external() +
              program() + method() + wrapper() + outer();
    if (argc > 1)
        exit(sum > 0); /* leaves snapshots, which are read later */
    return MPI_Finalize();
}
