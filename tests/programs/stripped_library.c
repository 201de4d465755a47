/* As a library, this has one exported function on each side of a hidden one that does all the work.
 * With -DHOST it is the program that calls it. */
#include <time.h>

void first_exported(void);
void second_exported(void);

#ifdef HOST
#include <mpi.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    second_exported();
    return MPI_Finalize();
}
#else
#define TEN_TIMES(code) code code code code code code code code code code

static volatile double energy;

void first_exported(void) { energy = 0; }

static void hidden_kernel(void) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 3; clock() < end;)
        for (int i = 0; i < 2000; i++) {
            TEN_TIMES(TEN_TIMES(energy += 1;))
        }
}

void second_exported(void) { hidden_kernel(); }
#endif
