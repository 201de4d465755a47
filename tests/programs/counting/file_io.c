/* MPI-IO: a collective write, then a read that asks for 8000 B and meets end of file. 2 ranks.
 * MPI_File_write_at_all: 2 calls, 8000 B; MPI_File_read_at: 2 calls, 12000 B read (16000 B asked);
 * MPI_File_open: 4 calls. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, count, buf[2000];
    MPI_File fh;
    MPI_Status st;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 1000; i++)
        buf[i] = 1000 * rank + i;
    MPI_File_open(MPI_COMM_WORLD, "file_io.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &fh);
    MPI_File_write_at_all(fh, 4000 * rank, buf, 1000, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&fh);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_open(MPI_COMM_WORLD, "file_io.dat", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &fh);
    MPI_File_read_at(fh, 4000 * rank, buf, 2000, MPI_INT, &st);
    MPI_Get_count(&st, MPI_INT, &count);
    assert(count == 2000 - 1000 * rank && buf[count - 1] == 1999);
    MPI_File_close(&fh);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
