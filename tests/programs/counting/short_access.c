/* Calls that ask for more than there is. 1 rank. MPI_Get: 8 bytes into a buffer of 400.
 * MPI_File_read_at: 30 bytes of 100, then none. */
#include "cases.h"

int main(int argc, char **argv) {
    MPI_File file;
    MPI_Win window;
    int *base;
    MPI_Init(&argc, &argv);
    MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &base, &window);
    MPI_Win_fence(0, window);
    MPI_Get(in, 100, MPI_INT, 0, 0, 2, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 0, out, 30, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, in, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 50, in, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    return MPI_Finalize();
}
