"""Rank 1 has more chemistry to do; with an argument, it never finishes that."""
import sys
import time

from mpi4py import MPI

world = MPI.COMM_WORLD


def dynamics():
    return world.allreduce(1.0)


def chemistry():
    end = time.thread_time() + (1000 if sys.argv[1:] else 0.03) * world.rank
    while time.thread_time() < end:
        pow(7, 9000)
    return world.allreduce(2.0)


for _ in range(25):
    dynamics()
    chemistry()
