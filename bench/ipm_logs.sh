#!/usr/bin/env bash
# Times `mpiprof report` and `html` on a 40 MB IPM log of 2,048 ranks: the best of five runs each.
#
#   bench/ipm_logs.sh [IPM_PARSE]
#
# Given IPM's ipm_parse, it times that too. That needs ploticus as `pl`, and IPM_KEYFILE set.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
peer=${1:+$(realpath "$1")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$root/bench/make_ipm_log.py" >log.xml

measure() {
    local name=$1
    for _ in 1 2 3 4 5; do
        /usr/bin/time -a -o times -f '%e %U %S %M' "${@:2}" log.xml >/dev/null 2>&1
    done
    sort -n times | awk -v name="$name" 'NR == 1 {
        printf "%-18s %6.2f s wall %6.2f s CPU %6.0f MiB\n", name, $1, $2 + $3, $4 / 1024 }'
    rm times
}

measure "mpiprof report" "$root/build/bin/mpiprof" report
measure "mpiprof html" "$root/build/bin/mpiprof" html
if [[ $peer ]]; then
    measure "ipm_parse" "$peer"
    measure "ipm_parse -html" "$peer" -html
fi
