#!/usr/bin/env bats
# The endings that race, many times over.

load ../helpers
load ../endings

export TEST_REPEAT=${TEST_REPEAT:-20}

@test "threads die together on a lone rank" { threads_die_together 1; }

@test "threads die together while another rank waits" { threads_die_together 2; }

@test "an abort after signals that were survived" {
    dies "aborted with code 42" 2 "$(program ends)" MPI_Abort 42 survived-signals
}

@test "the cause is the same with the nodes' clocks far apart" {
    needs_two_nodes
    local skew turn faketime=(/usr/lib/*/faketime/libfaketimeMT.so.1)
    for skew in -90 -5 +5 +90; do
        for ((turn = 0; turn < TEST_REPEAT / 4; turn++)); do
            rm -rf ./*.partial
            # shellcheck disable=SC2016
            OMPI_MCA_odls_base_sigkill_timeout=1 run launch_on_two_nodes 2 sh -c \
                '[ "$(hostname)" = nodeb ] || export FAKETIME=$0 DONT_FAKE_MONOTONIC=1 LD_PRELOAD=$LD_PRELOAD:$1
                exec "$2" segv' "$skew" "${faketime[0]}" "$(program ends)"
            is_failure "$status"
            seen=$(report "$(snapshots)")
            assert_contains "$seen" "Rank 1 on nodeb ended first: it got SIGSEGV"
            assert_lacks "$seen" "without a word"
        done
    done
}
