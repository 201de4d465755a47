#!/usr/bin/env bats
# What `mpiprof jobs` makes of real runs whose losses are known.

load ../helpers

setup() {
    enter_workdir
    export MPIPROF_BANNER=none
}

# rows OPTION...: without the headings.
rows() { mpiprof jobs . "$@" --format csv | tail -n +2; }
figure() { rows --columns "$1" | cut -d, -f2; }

# on_three_nodes NAME [ARGUMENT...]: the model under that name, with a rank on each node.
on_three_nodes() {
    cp "$(program model)" "$1"
    LD_PRELOAD=$(program mock_cluster) launch 3 "./$1" steps=4 serial=50 dynamics=0 "${@:2}"
}

@test "a rank of two threads holds two cores, of which serial code leaves one idle" {
    (($(env -u OMP_NUM_THREADS nproc) > 1)) || skip "needs two cores"
    OMP_NUM_THREADS=2 launch 1 "$(program openmp)" partly_serial 40 20
    assert_equal "$(figure mean_cores)" 2.000
    assert_between "$(figure idle_percent)" 15 33
    assert_between "$(figure efficiency)" 65 85
}

@test "ranks that share one core hold one" {
    launch 2 taskset -c "$(taskset -cp $$ | sed 's/.* //; s/[-,].*//')" "$(program barriers)"
    assert_equal "$(rows --columns mean_ranks,mean_cores)" barriers,2.000,1.000
}

@test "time that files hold a rank up for is lost to I/O" {
    mkfifo input
    launch_background 1 "$(program "$TESTS/programs/files/plain.c")" all_read input
    { sleep 2 && echo late; } >input
    wait $!
    assert_between "$(figure io_s)" 1.8 "$(figure wall_s)"
    assert_between "$(awk -v hours="$(figure io)" 'BEGIN { print 3600 * hours }')" 1.8 "$(figure wall_s)"
}

@test "a node is slow once two programs show it, and a run stands out once there are five" {
    for _ in 1 2 3; do
        on_three_nodes ocean extra=40
    done
    assert_equal "$(rows --of slow_nodes)" ""
    assert_contains "$(rows --of findings)" chemistry,3,3
    on_three_nodes ice extra=40
    assert_equal "$(rows --of slow_nodes | cut -d, -f1,3-5)" "$(rows --by node --sort node | tail -1 | cut -d, -f1),4,4,2"
    MPIPROF_OUTPUT=odd.xml on_three_nodes ocean extra=500
    assert_equal "$(rows --of outliers)" ""
    on_three_nodes ocean extra=40
    assert_equal "$(rows --of outliers | cut -d, -f1)" ./odd.xml
}

@test "the parts of a job count until they are merged, and then only the whole does" {
    MPIPROF_OUTPUT=all.xml LD_PRELOAD=$(program mock_cluster) run ! launch 2 "$(program model)" steps=1 abort=1
    local snapshot
    for snapshot in all.xml.partial/*.snapshot; do
        install -D "$snapshot" "${snapshot##*/}.partial/${snapshot##*/}"
        mpiprof merge "${snapshot##*/}.partial" -o "${snapshot##*/}.xml"
    done
    rm -r all.xml.partial
    assert_equal "$(rows --columns jobs,mean_ranks)" model,2,1.000
    mpiprof merge ./*.partial -o whole.xml
    assert_equal "$(rows --columns jobs,mean_ranks)" model,1,2.000
}
