#!/usr/bin/env bats
# Waiting and findings on runs with injected faults. tests/scenarios/ has many more variants.

load helpers
load findings

@test "a fixed straggler is named, and the report from the file is the banner" {
    inject 4 barrier base=10 delay=50 late=4 steps=8
    assert_first "Load imbalance" "MPI_Barrier ($(place 'void barrier'))" "rank 2 arrives last"
    assert_waiting function=MPI_Barrier
    diff <(sed -n '/^== mpiprof/,/^Overhead/p' job.log) \
        <(mpiprof report "$(profile)" | sed -n '1,/^Overhead/p')
    assert_first "Share that work evenly between the ranks. That would save about "
    mpiprof report "$(profile)" --format json >report.json
    python3 - "$(value "$(profile)" wait_s function=MPI_Barrier)" <<'PYTHON'
import json, sys
report, waiting = json.load(open("report.json")), float(sys.argv[1])
first = report["findings"][0]
assert (first["kind"], first["ranks"]) == ("load_imbalance", [2]), first
assert abs(first["gain_s"] / (waiting / 4) - 1) < 0.2, first
barrier, = (row for row in report["functions"] if row["function"] == "MPI_Barrier")
assert abs(barrier["wait_s"] - waiting) < 1e-6, barrier
assert (report["ranks"], report["compute_s"]["max_rank"]) == (4, 2), report
PYTHON
}

@test "a moving straggler is not pinned on one rank" {
    inject 4 allreduce base=10 delay=50 late=-1 steps=8
    assert_first "Moving load imbalance" "MPI_Allreduce ($(place 'void allreduce'))"
    assert_waiting function=MPI_Allreduce
}

@test "a late sender is named, with the site that posted the receive" {
    inject 4 waitall base=10 delay=50 late=2 steps=8
    assert_first "Late sender" "MPI_Waitall ($(place MPI_Waitall)) for MPI_Irecv" "rank 1 sends late"
    assert_waiting function=MPI_Waitall
}

@test "polling for a late sender is waiting" {
    inject 2 polling base=10 delay=50 late=1 steps=8
    assert_first "Late sender" "MPI_Testall ($(place MPI_Testall)), polling" "rank 0 sends late"
    assert_waiting function=MPI_Testall
}

@test "a serial root is named" {
    inject 4 bcast delay=50 late=1 steps=8
    assert_first "Serial root" "MPI_Bcast ($(place 'void bcast'))" "rank 0 arrives last"
    assert_waiting function=MPI_Bcast
}

@test "a slow node is named" {
    needs_two_nodes
    LAUNCH=launch_on_two_nodes inject 4 allreduce base=20 delay=40 late=10 steps=8
    assert_first "Slow node" "ranks 1,3 on node nodeb arrive last"
    grep -Eq '^ +load balance is 6[0-9]% between nodes x (9[0-9]|100)% within' job.log
}

@test "a leak is named" {
    inject 2 barrier base=25 late=2 leak=2000 steps=30
    assert_first "Memory growth" "memory of rank 1 keeps growing"
}

@test "balanced programs blame nobody" {
    inject 4 allreduce base=40 steps=10
    assert_nobody_blamed
    inject 2 waitall base=20 bytes=8000000 steps=15
    assert_nobody_blamed
}

@test "a ping-pong is tiny messages, not waiting" {
    inject 2 even_odd steps=100000
    assert_nobody_blamed
    assert_contains "$(findings)" "Many tiny messages"
}

@test "an idle server is a group of its own, and imbalance is judged within the model" {
    inject 4 to_server base=20 delay=40 late=2 steps=8
    assert_first "on ranks 0-2" "rank 1 arrives last"
    grep -Eq '^2: 3 +1 +delays ' job.log
}

@test "MPIPROF_SYNC measures waiting, and the banner says so" {
    MPIPROF_SYNC=1 inject 2 alltoall base=10 delay=50 late=-1 bytes=4000000 steps=8
    assert_waiting function=MPI_Alltoall
    grep -q "MPIPROF_SYNC was on" job.log
}

@test "the tree and the full report agree with the table" {
    inject 2 waitall base=1 steps=25
    run -0 mpiprof tree "$(profile)" --format csv
    assert_contains "$output" $'\nmain,0,'
    assert_contains "$output" "MPI_Waitall,3,50,$(value "$(profile)" time_s function=MPI_Waitall),"
    run -0 mpiprof tree "$(profile)" --bottom-up --depth 2 --threshold 0
    assert_contains "$output" "  100   post_halo"
    assert_lacks "$output" "    run_model"
    run -0 mpiprof report --full "$(profile)"
    grep -Eq "^post_halo \(delays.c:[0-9]+\) +MPI_Irecv +[0-9]+ " <(sed -n '/^Posted at/,/^$/p' <<<"$output")
    grep -Eq "^$(place MPI_Waitall) +$(place MPI_Irecv) " <<<"$output"
    [[ $(wc -L <<<"$output") -le 100 ]]
}
