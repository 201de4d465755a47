// C++ exceptions unwinding frames that made MPI calls, with MPI calls in destructors. 2 ranks.
// MPI_Send and MPI_Recv: 30 calls, 120 B, 0->1; MPI_Barrier: 60 calls, all during unwinding.
#define OMPI_SKIP_MPICXX
#include <cassert>
#include <cstdio>
#include <mpi.h>
#include <stdexcept>

struct Phase {
    ~Phase() { MPI_Barrier(MPI_COMM_WORLD); }
};

static void solve(int rank, int depth) {
    Phase phase;
    int v = rank == 0 ? depth : -1;
    if (rank == 0)
        MPI_Send(&v, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(&v, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    assert(v == depth);
    if (depth == 3)
        throw std::runtime_error("diverged");
    solve(rank, depth + 1);
}

int main(int argc, char **argv) {
    int rank, caught = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 10; i++) {
        try {
            solve(rank, 1);
        } catch (const std::runtime_error &) {
            caught++;
        }
    }
    assert(caught == 10);
    MPI_Finalize();
    if (rank == 0)
        std::puts("ok");
}
