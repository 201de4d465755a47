"""Makes 50 barriers through the MPI library argv[1], opened with the flag that argv[2] names."""
import ctypes
import os
import sys

MPICH_WORLD, ABI_WORLD = 0x44000000, 0x101

mpi = ctypes.CDLL(sys.argv[1], getattr(os, sys.argv[2]))
if hasattr(mpi, "ompi_mpi_comm_world"):
    world = ctypes.addressof(ctypes.c_char.in_dll(mpi, "ompi_mpi_comm_world"))
else:
    world = ABI_WORLD if "libmpi_abi" in sys.argv[1] else MPICH_WORLD
mpi.MPI_Get_version(ctypes.byref(ctypes.c_int()), ctypes.byref(ctypes.c_int()))
mpi.MPI_Init(None, None)
for _ in range(25):
    mpi.MPI_Barrier(ctypes.c_void_p(world))
    mpi.PMPI_Barrier(ctypes.c_void_p(world))
mpi.MPI_Finalize()
