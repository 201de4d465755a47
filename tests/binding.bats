#!/usr/bin/env bats
# How ranks and threads lie on cores. tests/unit/test_binding.c has larger shapes.

load helpers

setup() {
    enter_workdir
    read -r FIRST SECOND _ < <(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
    [[ $SECOND ]] || skip "needs two CPUs"
    TEAM=$(program "$TESTS/programs/hardware/team.c")
    export OMP_WAIT_POLICY=passive
}

# The banner's paragraphs, each on one line.
banner() { mpiprof report "$(profile)" | tr -s ' \n' ' '; }

rank_binding() { mpiprof table "$(profile)" --of binding --by rank --columns threads,cpus --format csv | tail -n +2 | xargs; }

@test "threads that are bound to one core are named, with the launcher's option" {
    depends_on_timing
    OMP_NUM_THREADS=4 launch 1 taskset -c "$FIRST" "$TEAM" 60
    assert_contains "$(banner)" "Binding: 4 threads are bound to 1 core in rank 0"
    assert_contains "$(banner)" "has 1 rank of 4 threads, bound to 1 core"
    [[ $(banner) =~ slot:PE=4|-bind-to\ (core|hwthread):4|I_MPI_PIN_DOMAIN= ]]
    assert_lacks "$(banner)" "compete"
    assert_contains "$(mpiprof report "$(profile)" --format json)" '"crowding": "threads"'
}

@test "a rank has the cores of all its threads, and not its sleeping helper" {
    depends_on_timing
    OMP_NUM_THREADS=2 OMP_PROC_BIND=true OMP_PLACES="{$FIRST},{$SECOND}" \
        launch 1 taskset -c "$FIRST,$SECOND" "$TEAM" 30
    [[ $(rank_binding) =~ ^0,2,${FIRST}[-,]$SECOND$ ]] || fail "$(rank_binding)"
}

@test "OpenMP that the binding holds to one thread leaves cores unused" {
    depends_on_timing
    unset SLURM_JOB_ID PBS_JOBID LSB_JOBID CUDA_VISIBLE_DEVICES
    launch 1 env -u OMP_NUM_THREADS taskset -c "$FIRST" "$TEAM" 400
    [[ $(banner) =~ quota|node\ of\ 1\ core ]] && skip "needs two whole cores"
    assert_contains "$(banner)" "Unused cores: OpenMP's regions take"
    assert_contains "$(banner)" "Use more ranks, or OMP_NUM_THREADS="
}

@test "ranks that bind themselves to one core after MPI_Init overlap" {
    depends_on_timing
    OMP_NUM_THREADS=1 launch 2 taskset -c "$FIRST,$SECOND" "$TEAM" 100 pin
    assert_equal "$(rank_binding)" "0,1,$FIRST 1,1,$FIRST"
    assert_contains "$(banner)" "ranks overlap, as 2 ranks are bound to the same core"
}

# lay FILE TEXT: what the profiler is to find in that file of the system.
lay() {
    mkdir -p "machine${1%/*}"
    printf '%b\n' "$2" >"machine$1"
}

machine_has() { assert_contains "$(grep '^<machine ' "$(profile)")" "$1"; }

@test "a node's hardware threads and its control group's limits are found" {
    local cpu cpus=/sys/devices/system/cpu mock
    mock=$(program "$TESTS/programs/hardware/mock_machine.c")
    lay $cpus/online 0-3
    lay $cpus/smt/active 1
    for cpu in 0 1; do lay $cpus/cpu$cpu/topology/thread_siblings_list $cpu,$((cpu + 2)); done
    lay /proc/self/cgroup '0::/job/step/task'
    lay /sys/fs/cgroup/job/step/task/cpu.max 'max 100000'
    lay /sys/fs/cgroup/job/step/cpu.max '300000 100000'
    lay /sys/fs/cgroup/job/cpu.max '75000 50000'
    lay /sys/fs/cgroup/job/memory.max 123456789
    SLURM_CPUS_ON_NODE=3 PBS_JOBID=7 LD_PRELOAD=$mock launch 2 "$TEAM" 0
    machine_has 'flags="in_batch_job" online="0-3"'
    machine_has 'siblings="2-3" sibling_stride="2" granted_cpus="3" quota_percent="150"'
    machine_has 'memory_bytes="123456789"'

    rm "$(profile)"
    lay /proc/self/cgroup '3:cpuset:/other\n2:cpu,cpuacct:/docker/abc\n0::/job'
    lay /sys/fs/cgroup/cpu/docker/cpu.cfs_quota_us -1
    lay /sys/fs/cgroup/cpu/cpu.cfs_quota_us 50000
    lay /sys/fs/cgroup/cpu/cpu.cfs_period_us 100000
    LD_PRELOAD=$mock launch 1 "$TEAM" 0
    machine_has 'quota_percent="50"'
    assert_contains "$(banner)" "(a quota of 0.5)"
}
