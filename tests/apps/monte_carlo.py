"""Estimates pi with mpi4py: pickled objects, matched probes, buffers and a reduction."""
import random
from array import array

from mpi4py import MPI

SAMPLES = 20000
world = MPI.COMM_WORLD

seed = world.scatter(list(range(world.size)), root=0)
generator = random.Random(seed)
hits = sum(generator.random() ** 2 + generator.random() ** 2 < 1 for _ in range(SAMPLES))
total = array("q", [0])
world.Allreduce(array("q", [hits]), total)
if world.rank == 0:
    for other in range(1, world.size):
        print("result", other, world.recv(source=other))
    print("result pi", 4 * total[0] / (SAMPLES * world.size))
else:
    world.send({"hits": hits}, dest=0)
