#!/usr/bin/env bats
# The settings of site-wide use, on nodes that have to find each other.
# shellcheck disable=SC2154

load ../helpers
load ../cluster

@test "a short job leaves nothing on any shape of cluster" {
    local shape
    for shape in {roster,invitation}-{all,some}; do
        MOCK_NODE_RANKS=2 MPIPROF_MIN_TIME=1000 MPIPROF_OUTPUT=out/ on_cluster "$shape" 5
        assert_equal "$(cat ../log && find . -mindepth 2)" ""
    done
}

@test "a job that outlasts MPIPROF_MIN_TIME has snapshots from then on, and a whole profile" {
    MPIPROF_MIN_TIME=2 launch_background 2 "$(program ends)" until-go
    eventually compgen -G '*.partial/*.snapshot'
    touch go
    wait $!
    assert_value 20 "$(profile)" calls function=MPI_Allreduce
}

@test "ranks that differ in MPIPROF_MIN_TIME follow rank 0" {
    run -0 launch 1 "$(program barriers)" : -n 1 env MPIPROF_MIN_TIME=1000 "$(program barriers)"
    assert_value 6 "$(profile)" calls function=MPI_Barrier
    rm ./*.xml
    run -0 launch 1 env MPIPROF_MIN_TIME=1000 "$(program barriers)" : -n 1 "$(program barriers)"
    assert_equal "$(ls -A)" ""
}

@test "nodes with different programs come to one profile under %p" {
    needs_mpi openmpi
    cp "$(program mingle)" ocean
    cp ocean ice
    local preload=(env LD_PRELOAD="$PRELOAD:$(program mock_cluster)" MPIPROF_OUTPUT=out/%p/)
    run -0 limited "${MPIEXEC[@]}" --mca pmix_base_collect_data 0 -n 1 "${preload[@]}" ./ocean \
        : -n 1 "${preload[@]}" ./ice
    assert_equal "$(whole_ranks "$(find out -type f)")" "0 1"
}

@test "a profile that is lost without a word in the log gets a line from jobs" {
    # shellcheck disable=SC2016
    MPIPROF_BANNER=none MPIPROF_OUTPUT=out/%u/ \
        run -0 launch 1 bash -c 'ulimit -f 1 && exec "$0" normally' "$(program ends)"
    assert_lacks "$output" mpiprof
    run -1 mpiprof jobs out
    assert_contains "$output" "the job could not write its profile"
}

@test "doctor tells of the settings that keep a job quiet" {
    MPIPROF_BANNER=none MPIPROF_MIN_TIME=60 MPIPROF_OUTPUT=out/%u/ run -0 mpiprof doctor
    assert_contains "$output" "MPIPROF_BANNER is none"
    assert_contains "$output" "MPIPROF_MIN_TIME is 60"
    assert_contains "$output" "goes to out/%u/"
}
