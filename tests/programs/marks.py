"""Uses each call of the Python module, first before any MPI is loaded."""
import mpiprof

with mpiprof.region("imports"):
    pass
from mpi4py import MPI  # noqa: E402


@mpiprof.region("solver")
def solve():
    MPI.COMM_WORLD.Barrier()
    mpiprof.flops(5000000021)
    mpiprof.suspend("solver")
    MPI.COMM_WORLD.Barrier()
    mpiprof.resume("solver")
    MPI.COMM_WORLD.Barrier()
    raise ArithmeticError


try:
    solve()
except ArithmeticError:
    pass
