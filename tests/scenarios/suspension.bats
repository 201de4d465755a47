#!/usr/bin/env bats
# A scheduler may stop a job for hours, and then let it go on.

load ../helpers

@test "a job that was suspended is not taken for stalled, nor its ranks for dead" {
    # shellcheck disable=SC2016
    MPIPROF_STALL=10 launch_background 3 sh -c 'echo $$ >>pids; exec "$0" until-go' "$(program ends)"
    eventually test -e ready
    xargs kill -STOP <pids
    sleep 12
    xargs kill -CONT <pids
    sleep 0.5
    report=$(mpiprof report ./*.partial)
    touch go
    wait $!
    assert_lacks "$report" Stale
    assert_lacks "$(<job.log)" "completed no MPI call"
}
