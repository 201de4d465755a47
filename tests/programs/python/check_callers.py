"""check_callers.py PROFILE: compares its barriers with what tinympi noted of their callers."""
import collections
import csv
import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

MOST_FRAMES = 128
THIN_WRAPPERS = {"generator", "coroutine", "descend", "through_c", "wrapper"}


def restored(text):
    """The profile writes bytes that are not UTF-8 as \\xNN."""
    return re.sub(r"\\x([89a-f].)", lambda byte: chr(0xDC00 + int(byte[1], 16)), text)


def barrier_paths(profile):
    """Each as its frames, innermost first: (kind, function, file, line); and whether it is cut."""
    root = ElementTree.parse(profile).getroot()

    def table(tag):
        return {each.get("id"): each for each in root.iterfind(f".//{{*}}{tag}")}

    frames, stacks, modules, functions = map(table, ("frame", "stack", "module", "function"))
    for path in table("path").values():
        if functions[path.get("function")].get("name") != "MPI_Barrier":
            continue
        chain, stack = [], path.get("stack")
        while stack:
            frame = frames[stacks[stack].get("frame")]
            if frame.get("kind") == "python":
                symbol = frame[0].attrib
                chain.append((symbol["function"], restored(symbol["file"]), int(symbol["line"])))
            else:
                chain.append(os.path.basename(modules[frame.get("module")].get("path")))
            stack = stacks[stack].get("caller")
        yield chain, "cut" in path.get("flags", "")


def check_paths(profile, noted):
    whole = set()
    for chain, is_cut in barrier_paths(profile):
        assert not [each for each in chain if re.match("(lib)?python", str(each))], chain
        lines = tuple(each for each in chain if isinstance(each, tuple))
        assert lines[0][0] == "barrier", chain
        if is_cut:
            assert len(chain) == MOST_FRAMES, chain
            lines = lines[:1] + next(each for each in noted if len(each) > MOST_FRAMES and
                                     each[:len(lines) - 1] == lines[1:])
        whole.add(lines[1:])
        if lines[1][0] == "compare":
            between = chain[chain.index(lines[1]) + 1:chain.index(lines[2])]
            assert any(each.startswith("libc") for each in between), chain
    assert whole == set(noted), (whole - set(noted), set(noted) - whole)


def check_sites(profile, noted):
    expected, found = collections.Counter(), collections.Counter()
    for chain, calls in noted.items():
        own = [each for each in chain[:MOST_FRAMES] if "/lib/python3" not in each[1]]
        function, file, line = next((each for each in own if each[0] not in THIN_WRAPPERS), own[-1])
        expected[function.split(".")[-1], os.path.basename(file), line] += calls
    table = subprocess.check_output(
        ["mpiprof", "table", profile, "--by", "site", "--where", "function=MPI_Barrier",
         "--columns", "calls", "--format", "csv"], encoding="utf-8")
    for row in csv.DictReader(table.splitlines()):
        function, file, line = re.fullmatch(r"(.*) \((.*):(\d+)\)", restored(row["site"])).groups()
        found[function.split(".")[-1], file, int(line)] += int(row["calls"])
    assert found == expected, (found - expected, expected - found)


with open("callers.0.json") as notes:
    callers = {tuple(map(tuple, chain)): calls for chain, calls in json.load(notes)}
check_paths(sys.argv[1], callers)
check_sites(sys.argv[1], callers)
