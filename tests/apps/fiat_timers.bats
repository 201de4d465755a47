#!/usr/bin/env bats
# fiat's GSTATS timers as regions.

load ../helpers
load ../regions

@test "ectrans: each timer has the name, calls, time and UNBAL of its own table, and its MPI traffic" {
    launch 2 ectrans-benchmark-dp -t 79 -n 10 -l 10 -f 2 --vordiv --norms >log
    region_rows name,entries,inclusive_s,unbal_percent --flat >ours
    python3 - <<'END'
import re
ours = {name: list(map(float, figures)) for name, *figures in
        (line.split("|") for line in open("ours"))}
table = open("log").read().split("STATS FOR ALL TASKS")[1].split("TOTAL MEASURED")[0]
rows = re.findall(r"^ *(\d+ .*?) +(\d+) +([\d.]+)(?: +[\d.]+){2} +([\d.]+)$", table, re.M)
assert len(rows) > 12
for label, calls, mean_ms, unbal in rows:
    if "GSTATS itself" not in label:
        entries, seconds, our_unbal = ours[" ".join(label.split())]
        total_ms = entries * float(mean_ms)
        print(label, total_ms, 1000 * seconds, unbal, our_unbal)
        assert entries == 2 * int(calls)
        assert total_ms < 20 or abs(1000 * seconds / total_ms - 1) < 0.02
        assert abs(our_unbal - float(unbal)) < 0.05 + 0.01 * float(unbal)
END
    spectral=$(region_rows name,bytes_sent --flat | awk -F'|' '/^15[23] / { sum += $2 } END { print sum }')
    assert_value "$spectral" "$(profile)" bytes_sent function=MPI_Alltoallv
}

@test "timers overlap, are suspended, get labels at any time, and heed only the first thread" {
    fiat=$(ldd "$(command -v ectrans-benchmark-dp)" | awk '/libfiat/ { print $3 }')
    launch 1 "$(program "$BATS_TEST_DIRNAME/gstats.f90" "$fiat")"
    assert_regions entries,mpi_calls,misnested --flat <<END
1 WHOLE - open before MPI_Init|1|32|0
2 FIRST|1|3|0
3 OVERLAPPING - and labelled only after its last use|1|22|0
GSTATS 4|1|0|0
END
}
