"""The exchange of patterns.c through mpi4py."""
import time

from mpi4py import MPI  # type: ignore

STEPS = 1024


def batch_ns() -> float:
    comm, sent, received = MPI.COMM_SELF, bytearray(8), bytearray(8)
    started = time.perf_counter_ns()
    for _ in range(STEPS):
        request = comm.Irecv(received, 0, 0)
        comm.Send(sent, 0, 0)
        request.Wait()
    return (time.perf_counter_ns() - started) / (3 * STEPS)


def fastest_ns(more_frames: int) -> float:
    return fastest_ns(more_frames - 1) if more_frames else min(batch_ns() for _ in range(40))


print(f"percall mpi4py {min(batch_ns() for _ in range(40)):.1f}", flush=True)
print(f"percall mpi4py-20 {fastest_ns(16):.1f}", flush=True)
