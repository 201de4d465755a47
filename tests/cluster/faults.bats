#!/usr/bin/env bats
# Spoils each of the profiler's file operations in turn, in each way, and each step of its reduction.
# FAULT_COUNT limits each test to that many runs, which FAULT_SEED chooses.

load ../helpers
load ../cluster

every_fault() { try_faults "$1" "${FAULT_COUNT:-100000}" fails lies slow dies stale; }

@test "faults: all ranks on the launcher's roster" { every_fault roster-all; }
@test "faults: some ranks on the launcher's roster" { every_fault roster-some; }
@test "faults: all ranks invited" { MPIPROF_SYNC=1 every_fault invitation-all; }
@test "faults: some ranks invited" { every_fault invitation-some; }
@test "faults: a name that the user gave" { MPIPROF_OUTPUT=named.xml every_fault invitation-all; }

@test "faults: a spool, and a umask that bars its staff" {
    ((EUID != 0)) || chgrp 65534 .
    chmod 3773 . && umask 077
    every_fault invitation-all
}

@test "an error from MPI at any step of the reduction, on any rank" {
    for rank in 0 1 2; do
        for call in $(seq 9); do
            MOCK_MPI_FAULT="$rank $call" assert_unharmed roster-all 4
        done
    done
}

# Of 25 ranks, 0, 8, 16 and 24 write; 24 sends through 16, and 17 only hands in its image.
@test "an error from MPI at any step of a reduction with several scribes" {
    for fault in "0 "{1..5} "16 "{1..8} "17 "{1..4} "24 "{1..6}; do
        MOCK_NODE_RANKS=13 MOCK_MPI_FAULT=$fault assert_unharmed roster-all 25
    done
}

@test "a scribe that runs out of memory at any step" {
    export MOCK_MESSAGES=$BATS_TEST_TMPDIR/messages
    for rank in 0 16; do
        for ((call = 1; ; call += 90)); do
            : >"$MOCK_MESSAGES"
            MOCK_NODE_RANKS=13 MOCK_MEMORY_FAULT="$rank $call" assert_unharmed roster-all 25
            grep -q realloc "$MOCK_MESSAGES" || break
        done
        echo "# rank $rank makes under $call calls" >&3
        ((call > 100))
    done
}
