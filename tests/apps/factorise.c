/* The LU factors of a matrix whose columns are dealt out to 2 ranks, by ScaLAPACK.
 * test-flags: -fno-inline -fno-optimize-sibling-calls */
#include <mpi.h>

/* ScaLAPACK has no header. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void pdgetrf_(const int *rows, const int *columns, double *matrix, const int *first_row,
              const int *first_column, const int *descriptor, int *pivots, int *info);

enum { RANKS = 2, ORDER = 128, BLOCK = 8 };

static double matrix[ORDER / RANKS][ORDER];

int make_grid(void) {
    int context = 0;
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", 1, RANKS);
    return context;
}

int factorise(int context) {
    const int descriptor[] = {1, context, ORDER, ORDER, BLOCK, BLOCK, 0, 0, ORDER};
    int pivots[ORDER + BLOCK], info = 0;
    pdgetrf_(&(int){ORDER}, &(int){ORDER}, matrix[0], &(int){1}, &(int){1}, descriptor, pivots,
             &info);
    return info;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int own = 0; own < ORDER / RANKS; own++) {
        int column = (own / BLOCK * RANKS + rank) * BLOCK + own % BLOCK;
        for (int row = 0; row < ORDER; row++)
            matrix[own][row] = row == column ? ORDER : 1;
    }
    int failed = factorise(make_grid());
    MPI_Finalize();
    return failed;
}
