#!/usr/bin/env bats
# Communicators that ranks make in different orders.

load ../helpers
load ../counting
load ../endings

@test "ranks agree on the communicators that their threads make" {
    count 2 comms.c threads
    assert_equal "$(broadcast_rows | cut -d ' ' -f 2)" 0
    assert_lacks "$(banner_text)" "Ranks differ"
    assert_lacks "$(banner_text)" "Threads made"
}

@test "the banner tells of intercommunicators that threads make at once" {
    count 3 comms.c threads_at_once
    assert_contains "$(banner_text)" "Threads made communicators between the same ranks at once"
}

is_deadlocked() { mpiprof status ./*.partial 2>&1 | grep -q 'Deadlock, in a cycle of 2 ranks'; }

@test "status tells apart the barriers of two communicators that were made in different orders" {
    launch_background 2 "$(program "$COUNTING/comms.c")" crossed
    eventually is_deadlocked
    kill $!
    job_fails
}
