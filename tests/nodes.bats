#!/usr/bin/env bats
# Several nodes, several programs, and ranks that lack the preload.

load helpers

# assert_profiled RANKS...: exactly these are in the profile, and nothing else is left behind.
assert_profiled() {
    run -0 --separate-stderr mpiprof table "$(profile)" --by rank --columns calls --format csv
    assert_equal "$(tail -n +2 <<<"$output" | cut -d, -f1 | sort -n | xargs)" "$*"
    assert_equal "$(ls -A)" "$(profile)"
}

two_nodes_bare() { limited "$TESTS/two-nodes" -n "$@"; }

@test "the plain command profiles every rank on two nodes" {
    needs_two_nodes
    run -0 launch_on_two_nodes 4 "$(program server)"
    assert_contains "$output" "4 ranks on 2 nodes"
    assert_profiled 0 1 2 3
}

@test "so it does with the user's own -x flags, and settings reach the other node" {
    needs_two_nodes
    needs_mpi openmpi
    MPIPROF_OUTPUT=named.mpiprof.xml MPIPROF_SYNC=1 \
        run -0 launch_on_two_nodes 4 -x HOME "$(program ends)" normally
    assert_contains "$output" MPIPROF_SYNC
    assert_equal "$(profile)" named.mpiprof.xml
    assert_profiled 0 1 2 3
}

@test "an abort leaves one snapshot for each node" {
    needs_two_nodes
    run ! launch_on_two_nodes 4 "$(program ends)" abort
    snapshots=(./*.partial/*)
    assert_equal "${#snapshots[@]}" 2
    assert_contains "$(mpiprof report ./*.partial)" "4 ranks on 2 nodes"
}

@test "a rank without the preload on another node neither hangs the job nor gets our messages" {
    needs_two_nodes
    run -0 two_nodes_bare 3 env LD_PRELOAD="$PRELOAD" MPIPROF_SYNC=1 "$(program server)" : \
        -n 1 "$(program server)" 800
    assert_contains "$output" served
    assert_contains "$output" "did not have the preload"
    assert_profiled 0 1 2
}

@test "if rank 0 lacks the preload, another rank reports" {
    run -0 launch_bare 1 "$(program server)" : -n 2 env LD_PRELOAD="$PRELOAD" "$(program server)"
    assert_contains "$output" "did not have the preload"
    assert_profiled 1 2
}

@test "a rank that reaches MPI_Finalize late is in the profile, and the wait for it shows" {
    run -0 launch 3 "$(program server)" "${TEST_LATE_MS:-1000}"
    assert_contains "$output" served
    assert_profiled 0 1 2
    assert_between "$(value "$(profile)" time_s function=MPI_Finalize rank=0)" 0.5 1000
}

@test "the reduction's tree is right for sizes that are not powers of two" {
    launch 7 "$(program server)"
    assert_profiled 0 1 2 3 4 5 6
    for rank in 0 1 2 3 4 5; do
        assert_value 4 "$(profile)" bytes_received rank=6 partner=$rank
        assert_value 4 "$(profile)" bytes_sent rank=$rank partner=6
    done
}

@test "an MPMD job gives one profile, named after rank 0's program" {
    cp "$(program server)" ../model
    cp "$(program server -O0)" ../output
    launch 2 ../model : -n 1 ../output
    assert_profiled 0 1 2
    [[ $(profile) == model.3.* ]]
}

@test "a spawned job gets a profile of its own, even if the parent's is named" {
    needs_mpi openmpi
    MPIPROF_OUTPUT=parent.xml launch 2 "$(program spawn)"
    assert_value 2 parent.xml calls function=MPI_Comm_spawn
    assert_value 80 parent.xml bytes_sent function=MPI_Send
    assert_value 80 "$(profile)" bytes_received function=MPI_Recv
}
