#!/usr/bin/env bats
# Injected faults in many forms: `make test-scenarios`. Ranks that spin need an idle machine.

load ../helpers
load ../findings

# nproc would answer with OMP_NUM_THREADS.
CORES=$(env -u OMP_NUM_THREADS nproc)

# expect RANKS "ARGUMENTS" PART...: for compute by sleeping, and by spinning if the cores suffice.
expect() {
    local by arguments
    read -ra arguments <<<"$2"
    for by in 0 1 2; do
        ((by == 0 || $1 <= CORES)) || continue
        rm -f ./*.xml
        inject "$1" "${arguments[@]}" by=$by
        if (($# > 2)); then
            assert_first "${@:3}"
            assert_waiting
        else
            assert_nobody_blamed
        fi
    done
}

@test "fixed stragglers" {
    expect 2 "allreduce base=10 delay=10 late=2" "Load imbalance" "rank 1 arrives last"
    expect 8 "barrier base=5 delay=20 late=48" "Load imbalance" "ranks 4-5 arrive last"
    expect 3 "iallreduce base=5 delay=20 late=2" "Load imbalance" "for MPI_Iallreduce" "rank 1 "
    expect 2 "alltoall base=5 delay=30 late=1 bytes=4000000" "Load imbalance" "rank 0 arrives"
}

@test "moving stragglers" {
    expect 2 "barrier base=5 delay=20 late=-1" "Moving load imbalance" MPI_Barrier
    expect 8 "allreduce base=5 delay=20 late=-2 steps=40" "Moving load imbalance" MPI_Allreduce
    expect 2 "waitall base=5 delay=20 late=-1" "Moving load imbalance" "late sender changes"
}

@test "late senders" {
    local pattern
    for pattern in waitall sendrecv polling dozing even_odd; do
        expect 2 "$pattern base=5 delay=20 late=2" "Late sender" "rank 1 sends late"
        expect 6 "$pattern base=5 delay=20 late=16" "Late sender" "rank 4 sends late"
    done
    expect 2 "one_way delay=20 late=1" "Serial root" "rank 0 sends late"
}

@test "serial roots" {
    expect 2 "bcast base=2 delay=20 late=1" "Serial root" "rank 0 "
    expect 5 "gather_bcast base=2 delay=20 late=1" "Serial root" "rank 0 "
    expect 4 "root_loops delay=20 late=1" "Serial root" "rank 0 "
}

@test "balanced programs" {
    local pattern
    for pattern in allreduce alltoall waitall sendrecv polling even_odd; do
        expect 2 "$pattern base=10"
        expect 2 "$pattern base=10 bytes=8000000"
        expect 4 "$pattern base=10 bytes=1000000"
    done
    expect 2 "even_odd bytes=4000000 steps=200"
    expect 4 "to_server base=20"
}

@test "more spinning ranks than cores" {
    local ranks=$((2 * CORES))
    ((ranks <= 16)) || skip "too many cores"
    inject "$ranks" allreduce base=10 by=2
    assert_first "Ranks share cores"
    assert_nobody_blamed
    inject "$ranks" allreduce base=2 delay=20 late=2 by=2
    assert_first "Load imbalance" "rank 1 arrives last"
}

@test "a run that slows down" {
    inject 2 allreduce base=10 slowing=3 steps=80
    assert_first Slowdown
}

@test "MPI-IO" {
    inject 2 write_file base=1 bytes=20000000
    assert_first MPI-IO
}
