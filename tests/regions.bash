# Reading regions from the one profile in the current directory.
# shellcheck shell=bash

# region_rows COLUMN[,COLUMN...] [OPTION...]: those columns of `mpiprof regions`, joined by "|".
region_rows() {
    mpiprof regions "$(profile)" --format json "${@:2}" | python3 -c '
import json, sys
for row in json.load(sys.stdin):
    print(*(row[column] for column in sys.argv[1].split(",")), sep="|")' "$1" | LC_ALL=C sort
}

# region_value REGION COLUMN [OPTION...]
region_value() {
    region_rows "region,$2" "${@:3}" | awk -F'|' -v region="$1" '$1 == region { print $2 }'
}

# assert_regions COLUMNS: the rows are exactly those on standard input, in any order.
assert_regions() { diff <(LC_ALL=C sort) <(region_rows "region,$1" "${@:2}" </dev/null); }
