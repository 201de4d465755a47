#!/usr/bin/env bats
# SIGKILL at any moment, in a snapshot or in the final write, leaves a profile that can be read.

load ../helpers

both_started() { [[ -f pids && $(wc -l <pids) == 2 ]]; }

start_job() {
    rm -rf pids out.xml* .out.xml*
    MPIPROF_OUTPUT=out.xml launch_background 2 "$(program many_cells)"
    until both_started; do sleep 0.002; done
}

@test "SIGKILL at seeded random moments" {
    export OMPI_MCA_odls_base_sigkill_timeout=0
    start_job
    started=$(date +%s%3N)
    wait $!
    span_ms=$(($(date +%s%3N) - started))
    RANDOM=1 torn_snapshots=0 torn_profiles=0
    for ((turn = 0; turn < ${TEST_REPEAT:-60}; turn++)); do
        start_job
        if ((turn % 4)); then
            sleep "$((RANDOM % span_ms))e-3"
        else
            until compgen -G '.out.xml*' >/dev/null || [[ -e out.xml ]]; do :; done
        fi
        xargs kill -KILL <pids 2>/dev/null || true
        wait $! || true
        assert_value 2 out.xml calls function=MPI_Init
        ! compgen -G 'out.xml.partial/.*.snapshot' >/dev/null || ((++torn_snapshots))
        ! compgen -G '.out.xml*' >/dev/null || ((++torn_profiles))
    done
    echo "# killed in $torn_snapshots snapshots and $torn_profiles final writes" >&3
    ((torn_snapshots && torn_profiles))
}
