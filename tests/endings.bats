#!/usr/bin/env bats
# However a job ends, it ends as it would without us, and leaves a profile.
# TEST_REPEAT=20 repeats each death.

load helpers

setup() {
    enter_workdir
    ulimit -Sc 0
    # Open MPI otherwise sleeps for a second before each signal that it sends.
    export OMPI_MCA_odls_base_sigkill_timeout=${TEST_KILL_DELAY:-0}
}

snapshots() {
    local found=(*.mpiprof.xml.partial)
    [[ ${#found[@]} == 1 && -d ${found[0]} ]] || fail "expected snapshots among: $(ls)" || return
    echo "${found[0]}"
}

report() { mpiprof report "$1" | tr -s ' \n' ' '; }

# dies CAUSE RANKS PROGRAM...: with the same status as without us, and 10 reductions on each rank.
dies() {
    local cause=$1 bare turn
    run launch_bare "${@:2}"
    bare=$status
    [[ $bare != 0 && $bare != 124 ]] || fail "without the preload it ended with $bare"
    for ((turn = 0; turn < ${TEST_REPEAT:-1}; turn++)); do
        rm -rf ./*.partial
        run launch "${@:2}"
        # Hydra's status depends on which of the ranks it sees end first.
        [[ $status == "$bare" || ($MPI_KIND != openmpi && $2 -gt 1 && $status != 124) ]] ||
            fail "status $status, not $bare: $output"
        assert_value $((10 * $2)) "$(snapshots)" calls function=MPI_Allreduce
        assert_contains "$(report "$(snapshots)")" "$cause"
    done
}

shows() { [[ $(value "$(snapshots)" calls "function=$2") -ge $1 ]] 2>/dev/null; }

# Process ids of the ranks, as the snapshots give them.
rank_pids() { mpiprof merge "$(snapshots)" -o pids.xml 2>/dev/null && grep -oP '\bpid="\K\d+' pids.xml; }

@test "MPI_Abort on another rank" {
    dies MPI_Abort 2 "$(program die_abort)"
    assert_contains "$output" "mpiprof report $PWD/$(snapshots)"
    assert_contains "$(report "$(snapshots)")" "ank 1"
    # Rank 0 never returned from its barrier.
    assert_between "$(value "$(snapshots)" time_s function=MPI_Barrier)" 0.02 60
}

@test "a segmentation fault" { dies SIGSEGV 2 "$(program die_segv)"; }

@test "exit without MPI_Finalize while another rank is in it" {
    dies "status 3" 2 "$(program die_no_finalize)"
}

@test "Fortran STOP" { dies "status 5" 2 "$(program die_fortran)"; }

@test "a floating-point trap, with the Fortran runtime's handler" {
    [[ $(readelf -h "$(program die_fortran)") != *AArch64* ]] || skip "few Arm processors can trap"
    dies SIGFPE 2 "$(program die_fortran)" trap
    assert_contains "$output" "Program received signal SIGFPE"
}

@test "SIGINT, SIGXCPU, abort and _exit on a lone rank" {
    dies SIGINT 1 env --default-signal=INT "$(program ends)" raise 2
    dies SIGXCPU 1 "$(program ends)" raise 24
    dies SIGABRT 1 "$(program ends)" abort
    dies "status 9" 1 "$(program ends)" _exit 9
}

@test "a core dump is still written" {
    [[ $(</proc/sys/kernel/core_pattern) == core ]] || skip "core dumps go elsewhere"
    [[ $(ulimit -Hc) == unlimited ]] || skip "core dumps are limited"
    run ! launch 1 bash -c 'ulimit -Sc unlimited; exec "$@"' - "$(program ends)" raise 24
    compgen -G 'core*'
    assert_value 10 "$(snapshots)" calls function=MPI_Allreduce
}

@test "a stack overflow" {
    ulimit -s 4096
    dies SIGSEGV 1 "$(program ends)" overflow
}

@test "a fatal MPI error" {
    dies "fatal MPI error" 2 "$(program ends)" mpi-error
}

@test "the program's handler runs, whether installed before MPI_Init or after" {
    needs_mpi openmpi
    for when in early late; do
        dies SIGSEGV 1 "$(program ends)" $when-handler
        assert_contains "$output" "own handler ran"
    done
}

@test "a program that survives its signals gets a complete profile" {
    run -0 launch 2 "$(program ends)" survive
    assert_contains "$output" survived
    assert_lacks "$output" "mpiprof: "
    assert_lacks "$(report "$(profile)")" PARTIAL
    assert_equal "$(ls -A)" "$(profile)"
}

@test "forked children stay silent" {
    run -0 launch 1 "$(program ends)" fork
    assert_contains "$output" "children 7 15"
    assert_lacks "$output" "mpiprof: "
    assert_equal "$(ls -A)" "$(profile)"
}

@test "SIGTERM to the launcher, as at a time limit" {
    for name in die_sigterm die_deadlock; do
        for ((turn = 0; turn < ${TEST_REPEAT:-1}; turn++)); do
            rm -rf ./*.partial
            OMPI_MCA_odls_base_sigkill_timeout=1 launch_background 2 "$(program $name)"
            eventually snapshots 2>/dev/null
            sleep 0.5
            kill $!
            wait $! || true
            assert_value 20 "$(snapshots)" calls function=MPI_Allreduce
            assert_contains "$(report "$(snapshots)")" SIGTERM
        done
    done
    assert_contains "$(mpiprof status "$(snapshots)")" cycle
}

@test "SIGKILL loses only the last interval, and leaves nothing in /dev/shm" {
    MPIPROF_SNAPSHOT=1 launch_background 2 "$(program ends)" until-go
    eventually shows 20 MPI_Allreduce 2>/dev/null
    pids=$(rank_pids)
    for pid in $pids; do
        assert_equal "$(grep -c '/dev/shm/.*mpiprof' "/proc/$pid/maps")" 0
    done
    # shellcheck disable=SC2086
    kill -KILL $pids
    wait $! || true
    assert_value 20 "$(snapshots)" calls function=MPI_Allreduce
    assert_contains "$(cat job.log)" "mpiprof report $PWD/$(snapshots)"
    xml=$(snapshots)
    mpiprof merge "$xml"
    assert_value 20 "${xml%.partial}" calls function=MPI_Allreduce
}

@test "a stall is noted once, and the job goes on to a normal end" {
    MPIPROF_STALL=1 launch_background 2 "$(program ends)" until-go
    eventually grep -q "mpiprof status" job.log
    # On a busy machine the stall that is noted may be MPI_Init itself.
    eventually sh -c 'mpiprof status ./*.partial | grep -q MPI_Barrier'
    touch go
    wait $!
    assert_equal "$(grep -c 'completed no MPI call' job.log)" 1
    assert_equal "$(ls -A)" "$(printf '%s\n' "$(profile)" go job.log ready)"
}
