"""Text files through numpy. It prints the seconds that its routine took."""
import numpy
from mpi4py import MPI


def copy_table() -> None:
    for _ in range(3):
        numpy.savetxt("table.txt", numpy.ones(200000))
        numpy.loadtxt("table.txt")


started = MPI.Wtime()
copy_table()
print("copy_table", MPI.Wtime() - started)
