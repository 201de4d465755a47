#!/usr/bin/env bats
# MPIPROF_COUNTERS against perf stat, in the same run.

load ../helpers

# perf also counts the profiler's own thread, which the sampler would wake.
@test "software events agree with perf stat" {
    local events=page-faults,task-clock,context-switches event ours theirs
    MPIPROF_COUNTERS=$events mpiprof doctor | grep -q '3 events can' || skip "the kernel hides them"
    mkfifo control answers
    OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive MPIPROF_SAMPLE=0 MPIPROF_COUNTERS=$events \
        launch 1 perf stat -x, -o perf.csv -e $events -D -1 --control fifo:control,answers \
        "$(program "$TESTS/apps/perf_window.c")"
    for event in ${events//,/ }; do
        ours=$(mpiprof table "$(profile)" --of counters --columns "$event,${event}_mpi" --format csv |
            awk -F, 'NR == 2 { print $2 + $3 }')
        theirs=$(awk -F, -v name="$event" '$3 == name { print $1 * ($2 == "msec" ? 1e6 : 1) }' perf.csv)
        echo "# $event: $ours, and by perf $theirs" >&3
        assert_between "$(awk "BEGIN { print $ours / $theirs }")" 0.97 1.03
    done
}
