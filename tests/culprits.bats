#!/usr/bin/env bats
# Waiting is charged to the routine that causes it, in real runs of tests/programs/culprits.c.
# tests/scenarios/culprits.bats has more patterns, and tests/unit/test_causes.c more ranks.

load helpers
load findings

@test "a small routine with a moving imbalance causes the waiting, beside a large balanced one" {
    plant 2 barrier extra=40 steps=36
    assert_causes chemistry
    assert_contains "$(findings)" "chemistry makes other ranks wait for "
    assert_contains "$(findings)" "at MPI_Barrier (barrier); the late rank changes"
    grep -Eq '^chemistry .*% \+/-' job.log
    diff <(sed -n '/^== mpiprof/,/^Overhead/p' job.log) \
        <(mpiprof report "$(profile)" | sed -n '1,/^Overhead/p')
    (($(sed -n '/^== mpiprof/,$p' job.log | wc -l) <= 45))
}

@test "so it does behind a halo exchange" {
    plant 2 halo extra=40 by=1
    assert_causes chemistry
    assert_first "Moving load imbalance: chemistry" "at MPI_Waitall (halo)"
}

@test "a root's serial work is named, though the other ranks leave no samples meanwhile" {
    plant 3 barrier dynamics=20 output=50 by=2 steps=20
    assert_causes write_output
    assert_first "Serial root: write_output" "at MPI_Bcast (main); rank 0 arrives last"
    # The table needs two readings, also of a pipe.
    diff <(mpiprof table "$(profile)" --of compute) <(gzip <"$(profile)" | mpiprof table - --of compute)
}
