/* Arguments the standard says are ignored, passed as NULL and MPI_DATATYPE_NULL (MPI_IN_PLACE and
 * non-root sides). 3 ranks. MPI_Gatherv, MPI_Scatterv, MPI_Alltoallv, MPI_Allgather: 3 calls each.
 */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, v, all[3] = {10}, counts[3] = {1, 1, 1}, displs[3] = {0, 1, 2};
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    if (rank == 0) {
        MPI_Gatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, counts, displs, MPI_INT, 0, world);
        assert(all[0] == 10 && all[1] == 11 && all[2] == 12);
        for (int i = 0; i < 3; i++)
            all[i] *= 2;
        MPI_Scatterv(all, counts, displs, MPI_INT, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, 0, world);
    } else {
        v = 10 + rank;
        MPI_Gatherv(&v, 1, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, 0, world);
        MPI_Scatterv(NULL, NULL, NULL, MPI_DATATYPE_NULL, &v, 1, MPI_INT, 0, world);
        assert(v == 2 * (10 + rank));
    }
    for (int i = 0; i < 3; i++)
        all[i] = 10 * rank + i;
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, all, counts, displs, MPI_INT, world);
    for (int i = 0; i < 3; i++)
        assert(all[i] == 10 * i + rank);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, 1, MPI_INT, world);
    for (int i = 0; i < 3; i++)
        assert(all[i] == 11 * i);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
