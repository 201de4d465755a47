#!/usr/bin/env bats
# Several nodes, several programs, and ranks that lack the preload.

load helpers
load cluster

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

@test "a sample of file operations that fail, lie, are slow or are stale harms no job" {
    for shape in roster-all roster-some invitation-all; do
        try_faults $shape 1 fails lies slow stale
    done
}

@test "an error from MPI in the reduction leaves the profile to the snapshots" {
    MOCK_NODE_RANKS=4 MOCK_MPI_FAULT="1 1" on_cluster roster-all 3
    assert_equal "$(whole_ranks "$(profile)")" "0 1 2"
}

@test "without a roster from the launcher, nodes agree through the directory" {
    MOCK_NODE_RANKS=2 MPIPROF_SYNC=1 on_cluster invitation-all 4
    assert_contains "$(<../log)" "MPIPROF_SYNC was on"
    assert_profiled 0 1 2 3
}

@test "the roll call goes once up and down the tree, and gives each node rank 0's time of day" {
    MOCK_SKEW=3600 MOCK_MESSAGES=$PWD/../messages on_cluster roster-all 3
    assert_equal "$(cut -d' ' -f1 ../messages | sort | xargs)" "0 0 1 2"
    started=$(sed -n 's/.*<rank .* started_at="\([0-9]*\).*/\1/p' "$(profile)" | sort -n)
    assert_between $(($(tail -1 <<<"$started") - $(head -1 <<<"$started"))) 1 60000000000
}

# Each rank of an odd number sees the directory "other" in place of "results".
# shellcheck disable=SC2016
APART=(unshare --mount sh -c
    '[ $((${PMIX_RANK:-${PMI_RANK:-$PMI_ID}} % 2)) = 0 ] || mount --bind other results; exec "$@"' sh)

@test "nodes that share no directory give one profile, with no setting" {
    needs_two_nodes
    mkdir results other
    MPIPROF_OUTPUT=results launch_on_two_nodes 4 "${APART[@]}" "$(program mingle)"
    assert_equal "$(ls -A other)" ""
    cd results
    assert_profiled 0 1 2 3
}

@test "parts that were kept apart say why, and merge joins them" {
    needs_two_nodes
    mkdir results other
    run -0 two_nodes_bare 4 "${APART[@]}" env LD_PRELOAD="$PRELOAD" MPIPROF_OUTPUT="$PWD/results" \
        "$(program mingle)" : -n 1 "$(program mingle)"
    assert_contains "$(xargs -d '\n' <<<"$output" | tr -s ' ')" \
        "1 did not have the preload, and 2 could not write to the same directory"
    assert_equal "$(grep -c '^mpiprof: .*mpiprof merge' <<<"$output")" 2
    mpiprof merge results/*.partial other/*.partial -o whole.xml
    assert_equal "$(whole_ranks whole.xml)" "0 1 2 3"
}

@test "merge refuses to join two jobs" {
    for name in a b; do MPIPROF_OUTPUT=$name run ! launch 2 "$(program mingle)" abort; done
    run ! mpiprof merge a.partial b.partial -o whole.xml
    assert_contains "$output" "not of the same job"
    [[ ! -e whole.xml ]]
}

@test "runs that inherit one scheduler step each get a profile" {
    mingle=$(program mingle)
    jobs=()
    for _ in 1 2 3; do
        limited env SLURM_JOB_ID=77 SLURM_STEP_ID=0 LD_PRELOAD="$PRELOAD" "$mingle" hold &
        jobs+=($!)
    done
    # shellcheck disable=SC2016
    eventually bash -c '[[ $(echo *.partial | wc -w) == 3 ]]'
    touch go
    wait "${jobs[@]}"
    for xml in mingle.1.77{,-2,-3}.mpiprof.xml; do assert_equal "$(whole_ranks "$xml")" 0; done
}

@test "two jobs that inherit the name of an outer one each get a profile" {
    needs_mpi mpich
    export PMIX_NAMESPACE=outer
    launch_background 2 "$(program mingle)" hold
    eventually test -e ready
    MPIPROF_OUTPUT=second.xml launch 3 "$(program mingle)"
    touch go
    wait $!
    assert_equal "$(whole_ranks "$(profile)"), $(whole_ranks second.xml)" "0 1, 0 1 2"
}

@test "a name that a running job has is left to it, and one that a killed job had is taken over" {
    export MPIPROF_OUTPUT=p.xml.gz
    run ! launch 2 "$(program mingle)" abort
    launch_background 2 "$(program mingle)" hold
    eventually test -e ready
    run -0 launch 3 "$(program mingle)"
    assert_contains "$output" "this one's profile will be $PWD/p-2.xml.gz"
    touch go
    wait $!
    assert_equal "$(whole_ranks p.xml.gz), $(whole_ranks p-2.xml.gz)" "0 1, 0 1 2"
    assert_equal "$(find . -name '*.partial')" ""
}

@test "naming the profile leaves the program free to set its time zone" {
    export TZ=UTC0
    bare=$(launch_bare 1 "$(program mingle)" zone)
    assert_equal "$(launch 1 "$(program mingle)" zone)" "$bare"
    rm "$(profile)"
    assert_equal "$(LSB_JOBID=77 launch 1 "$(program mingle)" zone)" "$bare"
    assert_equal "$(profile)" mingle.1.77.mpiprof.xml
}

@test "MPIPROF_OUTPUT makes the directories above its own" {
    MPIPROF_OUTPUT=a/b/c/ launch 1 "$(program mingle)"
    cd a/b/c
    assert_profiled 0
}

@test "another preloaded library reaches the other node too" {
    needs_two_nodes
    needs_mpi openmpi
    cp "$(program plugin -shared -fPIC)" ../other.so
    # shellcheck disable=SC2016
    PRELOAD=$PRELOAD:../other.so run -0 launch_on_two_nodes 2 sh -c 'echo "$(hostname) $LD_PRELOAD"'
    assert_contains "$output" "nodeb $(realpath "$PRELOAD"):$(realpath ../other.so)"
}

@test "so does one that the loader finds by its search path, or by \$LIB" {
    needs_two_nodes
    needs_mpi openmpi
    mkdir -p ../site/{lib,lib64,"lib/$(uname -m)-linux-gnu"}
    for place in ../site/lib* ../site/lib/*; do cp "$(program plugin -shared -fPIC)" "$place/first.so"; done
    cp ../site/lib/first.so ../site/second.so
    # shellcheck disable=SC2016
    LD_LIBRARY_PATH=$PWD/../site PRELOAD=$PWD/../site/\$LIB/first.so:$PRELOAD:second.so \
        run -0 launch_on_two_nodes 2 sh -c \
        'echo "$(hostname)" $(grep -o "first.so\|second.so\|libmpiprof.so" /proc/self/maps | sort -u)'
    assert_contains "$output" "nodeb first.so libmpiprof.so second.so"
}

@test "an abort saves other nodes as they were at that moment, even if they are killed outright" {
    needs_two_nodes
    run ! launch_on_two_nodes 4 "$(program mingle)" abort
    for rank in 0 1 2 3; do assert_value 10 ./*.partial calls function=MPI_Allreduce rank=$rank; done
}

@test "a program may put its own file in place of our descriptors" {
    run ! launch 3 "$(program mingle)" closing
    [[ -e victim && ! -s victim ]]
    assert_value 30 ./*.partial calls function=MPI_Allreduce
    assert_lacks "$(mpiprof report ./*.partial)" Stale
}

@test "tables grow under a limit on address space" {
    # shellcheck disable=SC2016
    MPIPROF_MEMORY=2048 launch 2 bash -c 'ulimit -v 2000000; exec "$0"' "$(program many_cells)"
    assert_value 32768 "$(profile)" calls function=MPI_Send 'site=branch*'
}

sessions() { program "$TESTS/programs/counting/sessions.c"; }

# MPIs differ in what they allow of sessions, and some hang.
needs_to_run_bare() {
    local said
    said=$(TEST_TIMEOUT=30 "$@" 2>&1) || said=skip:
    [[ $said != *skip:* ]] || skip "this MPI cannot run it"
}

@test "a session that one rank has from before MPI_Init to after MPI_Finalize" {
    needs_two_nodes
    needs_to_run_bare two_nodes_bare 2 "$(sessions)" around_world
    MPIPROF_OUTPUT=p.mpiprof.xml launch_on_two_nodes 2 "$(sessions)" around_world
    assert_equal "$(ls -A)" p.mpiprof.xml
    assert_value 2 p.mpiprof.xml calls function=MPI_Finalize
    assert_value 1 p.mpiprof.xml calls function=MPI_Session_init
}

@test "a session that is never closed does not make MPI_Finalize an early end" {
    needs_to_run_bare launch_bare 1 "$(sessions)" left_open
    run -0 launch 1 "$(sessions)" left_open
    assert_value 1 "$(profile)" calls function=MPI_Finalize
    assert_lacks "$output" PARTIAL
}

@test "a job that outlives one of its ranks ends as it would without us" {
    [[ $("${MPIEXEC[0]}" --version) == *"(Open MPI) "[5-9]* ]] || skip "needs Open MPI 5"
    run -0 launch 4 --with-ft ulfm "$(program mingle)" die
    assert_contains "$output" mingled
    assert_equal "$(whole_ranks "$(profile)")" "0 1 3"
}
