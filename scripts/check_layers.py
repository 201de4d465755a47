#!/usr/bin/env python3
"""Checks that dependencies run one way: check_layers.py SOURCE_DIRECTORY OBJECT_DIRECTORY

A module is a C file with its header. It depends on the modules whose headers it includes, and on
those whose symbols its object file uses.
"""
import re
import subprocess
import sys
from pathlib import Path
from typing import Dict, Iterator, List, Set

# Each folder may use those of a lower level, and itself.
LEVELS = {"base": 0, "preload": 1, "record": 2, "report/model": 3, "report/formats": 4,
          "report/analysis": 5, "report/views": 6, "pmpi": 7, "cli": 7}
WITHOUT_CIRCLES = ("base/", "report/")

Graph = Dict[str, Set[str]]


def module_of(path: Path) -> str:
    return path.with_suffix("").as_posix()


def folder_of(module: str) -> str:
    return next((folder for folder in LEVELS if module.startswith(folder + "/")), "")


def includes(sources: Path) -> Graph:
    graph: Graph = {}
    for path in sorted(sources.rglob("*.[ch]")):
        names = re.findall(r'^#include [<"](mpi\.h|\w+/[\w/]+\.h(?="))', path.read_text(), re.M)
        graph.setdefault(module_of(path.relative_to(sources)), set()).update(
            module_of(Path(name)) for name in names)
    return graph


def add_symbol_uses(graph: Graph, objects: Path) -> None:
    files = {str(objects / f"{module}.o"): module for module in graph
             if module.startswith(WITHOUT_CIRCLES) and (objects / f"{module}.o").exists()}
    if not files:
        sys.exit(f"there are no object files in {objects}")
    listing = subprocess.check_output(["nm", "-PAg", *files], universal_newlines=True)
    symbols = re.findall(r"^(.*): (\S+) (\w)", listing, re.M)
    homes = {name: files[file] for file, name, kind in symbols if kind != "U"}
    for file, name, kind in symbols:
        if kind == "U" and name in homes:
            graph[files[file]].add(homes[name])


def wrong_ways(graph: Graph) -> Iterator[str]:
    for module, used in graph.items():
        own = folder_of(module)
        if not own:
            yield f"{module} is in none of the layers"
            continue
        for other in sorted(used):
            folder = "pmpi" if other == "mpi" else folder_of(other)
            if folder != own and LEVELS.get(folder, 0) >= LEVELS[own]:
                yield f"{module} uses {other}, which is not in a lower layer"


def circles(graph: Graph) -> Iterator[str]:
    done: Set[str] = set()

    def visit(trail: List[str]) -> Iterator[str]:
        for other in sorted(graph.get(trail[-1], set()) - {trail[-1]}):
            if other in trail:
                yield "a circle: " + " > ".join(trail[trail.index(other):] + [other])
            elif other not in done and other.startswith(WITHOUT_CIRCLES):
                yield from visit(trail + [other])
        done.add(trail[-1])

    for module in graph:
        if module not in done and module.startswith(WITHOUT_CIRCLES):
            yield from visit([module])


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    graph = includes(Path(sys.argv[1]))
    add_symbol_uses(graph, Path(sys.argv[2]))
    faults = [*wrong_ways(graph), *circles(graph)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
