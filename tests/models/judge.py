#!/usr/bin/env python3
"""Judges the findings in the output of `mpiprof report --format json`."""
import argparse
import json
import sys
from typing import Any

TOLERANCE = 0.2


def faults(finding: dict[str, Any], wanted: argparse.Namespace) -> list[str]:
    found = []
    if finding["kind"] != wanted.kind:
        found.append(f"its kind is not {wanted.kind}")
    if wanted.code and (finding["code"] or {}).get("routine") != wanted.code:
        found.append(f"its code is not {wanted.code}")
    if wanted.ranks and finding["ranks"] != wanted.ranks:
        found.append(f"its ranks are not {wanted.ranks}")
    found += [f"it lacks '{part}'" for part in wanted.says if part not in finding["text"]]
    if not abs(finding["gain_s"] - wanted.saved) <= TOLERANCE * wanted.saved:
        found.append("its gain is too far from what the fix saved")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saved", type=float, help="seconds that the fix saved")
    parser.add_argument("kind")
    parser.add_argument("--finding", type=int, default=1)
    parser.add_argument("--code", help="the routine that it must blame")
    parser.add_argument("--ranks", type=int, nargs="+")
    parser.add_argument("--says", nargs="+", default=[], help="parts of its text")
    wanted = parser.parse_args()
    report = json.load(sys.stdin)
    if len(report["findings"]) < wanted.finding:
        sys.exit(f"no finding {wanted.finding}: {report['verdict']}")
    finding = report["findings"][wanted.finding - 1]
    if finding["gain_s"] is None:
        sys.exit(f"it foretells no gain: {finding['text']}")
    print(f"gain {finding['gain_s']:.3f} s, measured {wanted.saved:.3f} s")
    if found := faults(finding, wanted):
        sys.exit("\n".join([finding["text"], *found]))


if __name__ == "__main__":
    main()
