"""compare_shares.py SPY_STACKS OUR_SITES: each line's share must agree within sampling error."""
import collections
import csv
import math
import re
import sys


def shares(counts):
    lines = collections.Counter()
    for text, count in counts:
        places = re.findall(r"spied\.py:\d+", text)
        if places:
            lines[places[-1]] += float(count)
    total = sum(lines.values())
    return {line: count / total for line, count in lines.items()}, total


with open(sys.argv[1]) as stacks, open(sys.argv[2]) as sites:
    theirs, their_count = shares(line.rsplit(" ", 1) for line in stacks)
    ours, our_count = shares((row["site"], row["samples"]) for row in csv.DictReader(sites))
assert min(our_count, their_count) > 400 and sum(share > 0.03 for share in theirs.values()) >= 4
for line in sorted({*ours, *theirs}):
    our, their = ours.get(line, 0), theirs.get(line, 0)
    print(f"{line}: {our:.1%} of {our_count:.0f} samples; py-spy {their:.1%} of {their_count:.0f}")
    error = math.sqrt(their * (1 - their) * (1 / our_count + 1 / their_count))
    assert abs(our - their) < 0.01 + 3.5 * error
