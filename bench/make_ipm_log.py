#!/usr/bin/env python3
"""Writes a full IPM 2.0.6 log of a made-up halo-exchange job to standard output.

Usage: make_ipm_log.py [RANKS]. The default of 2,048 ranks gives about 40 MB.
"""

import random
import sys
from typing import Dict, Iterator, List, NamedTuple

RANKS_PER_NODE = 32
STARTED = 1700000000
WALL_S = 600.0
REGIONS = ["dynamics", "physics", "ipm_noregion"]


class Entry(NamedTuple):
    call: str
    size: int
    partner: int
    region: int
    calls: int
    seconds: float


def region_id(region: int) -> int:
    """IPM writes ipm_noregion last, and numbers it 0."""
    return (region + 1) % len(REGIONS)


def entries(rank: int, ranks: int, chance: random.Random) -> Iterator[Entry]:
    def entry(call: str, size: int, partner: int, region: int, each_s: float) -> Entry:
        return Entry(call, size, partner, region, 1000, 1000 * each_s * chance.uniform(1, 2))

    row = int(ranks**0.5)
    for region in (0, 1):
        for size in (512, 4096, 20480, 163840, 1048576):
            for step in (-row, -1, 1, row):
                yield entry("MPI_Isend", size, (rank + step) % ranks, region, 2e-6)
                yield entry("MPI_Irecv", size, (rank - step) % ranks, region, 1e-6)
            yield entry("MPI_Waitall", 4 * size, 0, region, 4e-3)
        for size in (4, 8, 16, 64, 256):
            yield entry("MPI_Allreduce", size, 0, region, 3e-3)
    for power in range(3, 10):
        yield entry("MPI_Bcast", 1 << power, 0, 2, 1e-4)
    yield entry("MPI_Barrier", 0, 0, 2, 5e-3)


def region_lines(region: int, table: List[Entry]) -> Iterator[str]:
    by_call: Dict[str, List[Entry]] = {}
    for entry in table:
        by_call.setdefault(entry.call, []).append(entry)
    wall = WALL_S / len(REGIONS)
    yield (f'<region label="{REGIONS[region]}" nexits="1000" wtime="{wall:.5e}" '
           f'utime="{wall:.5e}" stime="0.00000e+00" '
           f'mtime="{sum(e.seconds for e in table):.5e}" id="{region_id(region)}">')
    for call, group in by_call.items():
        yield (f'<func name="{call}" count="{sum(e.calls for e in group)}" '
               f'bytes="{sum(e.calls * e.size for e in group):.4e}" > '
               f'{sum(e.seconds for e in group):.4e} </func>')
    yield "</region>"


def task_lines(rank: int, ranks: int, table: List[Entry]) -> Iterator[str]:
    yield (f'<task ipm_version="2.0.6" cookie="nocookie" mpi_rank="{rank}" mpi_size="{ranks}" '
           f'stamp_init="{STARTED:.6f}" stamp_final="{STARTED + WALL_S:.6f}" username="unknown" '
           f'allocationname="unknown" flags="0" pid="{1000 + rank}" >')
    yield (f'<job nhosts="{-(-ranks // RANKS_PER_NODE)}" ntasks="{ranks}" start="{STARTED}" '
           f'final="{STARTED + int(WALL_S)}" cookie="nocookie" code="unknown" >unknown</job>')
    yield ('<host mach_name="x86_64" mach_info="x86_64_Linux" >'
           f'node{rank // RANKS_PER_NODE:04}</host>')
    yield (f'<perf wtime="{WALL_S:.5e}" utime="{WALL_S:.5e}" stime="0.00000e+00" '
           f'mtime="{sum(e.seconds for e in table):.5e}" gflop="0.00000e+00" '
           'gbyte="1.50000e+00" omp_num_threads="1"></perf>')
    yield '<switch bytes_tx="0.00000e+00" bytes_rx="0.00000e+00" ></switch>'
    yield '<cmdline realpath="/home/model" md5sum="0" >./model </cmdline>'
    yield f'<regions n="{len(REGIONS)}" >'
    for region in range(len(REGIONS)):
        yield from region_lines(region, [e for e in table if e.region == region])
    yield "</regions>"
    yield f'<hash nlog="{sum(e.calls for e in table)}" nkey="{len(table)}" >'
    for number, e in enumerate(table):
        mean = e.seconds / e.calls
        yield (f'<hent key="{number:016X}{e.size:08X}{e.partner:08X}" call="{e.call}" '
               f'bytes="{e.size}" orank="{e.partner}" region="{region_id(e.region)}" '
               f'callsite="0" count="{e.calls}" tid="0" >'
               f'{e.seconds:.4e} {mean / 2:.4e} {mean * 4:.4e}</hent>')
    yield "</hash>"
    yield (f'<internal rank="{rank}" log_i="{STARTED + WALL_S:.6f}" log_t="1.7000e+09" '
           'report_delta="-1.0000e+00" fname="./model.ipm.xml" logrank="0" ></internal>')
    yield "</task>"


def main() -> None:
    ranks = int(sys.argv[1]) if len(sys.argv) > 1 else 2048
    chance = random.Random(1)
    print('<?xml version="1.0" encoding="iso-8859-1"?>\n<ipm_job_profile>')
    for rank in range(ranks):
        print("\n".join(task_lines(rank, ranks, list(entries(rank, ranks, chance)))))
    print("</ipm_job_profile>")


if __name__ == "__main__":
    main()
