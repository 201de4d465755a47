#!/usr/bin/env bats
# However a job ends, it ends as it would without us, and leaves a profile.

load helpers
load endings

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

@test "SIGINT, SIGXCPU, abort, _exit and quick_exit on a lone rank" {
    dies SIGINT 1 env --default-signal=INT "$(program ends)" raise 2
    dies SIGXCPU 1 "$(program ends)" raise 24
    dies SIGABRT 1 "$(program ends)" abort
    dies "status 9" 1 "$(program ends)" _exit 9
    dies "status 8" 1 "$(program ends)" quick_exit 8
}

@test "a core dump is still written" {
    [[ $(</proc/sys/kernel/core_pattern) == core ]] || skip "core dumps go elsewhere"
    [[ $(ulimit -Hc) == unlimited ]] || skip "core dumps are limited"
    run launch 1 bash -c 'ulimit -Sc unlimited; exec "$@"' - "$(program ends)" raise 24
    is_failure "$status"
    compgen -G 'core*'
    assert_value 10 "$(snapshots)" calls function=MPI_Allreduce
}

@test "a stack overflow" {
    ulimit -s 4096
    dies SIGSEGV 1 "$(program ends)" overflow
}

@test "a fatal MPI error" {
    dies "fatal MPI error" 2 "$(program ends)" mpi-error
    assert_lacks "$(report "$(snapshots)")" "many partners"
}

@test "a fatal MPI error is the cause, though MPI then ends the rank by a signal" {
    needs_mpi mpich
    MPIR_CVAR_COREDUMP_ON_ABORT=1 dies "fatal MPI error" 1 "$(program ends)" mpi-error
    assert_lacks "$(report "$(snapshots)")" "The fault was in"
}

@test "a crash in the program's error handler is the cause, and not the error" {
    dies "got SIGSEGV" 1 "$(program ends)" mpi-error crash-on-error
    assert_contains "$(report "$(snapshots)")" "The fault was in crash_on_error"
}

@test "the program's handler runs, whether installed before MPI_Init or after" {
    needs_mpi openmpi
    for handler in early-handler leaving-handler; do
        dies SIGSEGV 1 "$(program ends)" segv $handler
        assert_contains "$output" "own handler ran"
    done
}

@test "a signal is the cause, however its handler ends the run" {
    dies SIGSEGV 1 "$(program ends)" segv aborting-handler
    dies SIGABRT 1 "$(program ends)" abort returning-handler
}

@test "a crash in the handler of a crash" {
    needs_mpi openmpi
    OMPI_MCA_odls_base_sigkill_timeout=1 dies "in its handler for SIGSEGV" 2 "$(program ends)" segv crashing-handler
}

@test "a handler that would have had no stack does not run" {
    ulimit -s 4096
    dies SIGSEGV 1 "$(program ends)" overflow leaving-handler
    assert_lacks "$output" "own handler ran"
}

@test "a signal that comes in sigsuspend still ends the run" {
    dies SIGTERM 1 "$(program ends)" sigsuspend
}

# AddressSanitizer sees glibc's own race between two calls of exit().
# bats test_tags=unsanitized
@test "threads that die together" { threads_die_together; }

@test "a signal that was survived is not the cause of a later end" {
    dies "aborted with code 42" 1 "$(program ends)" MPI_Abort 42 survived-signals
    assert_contains "$output" "mpiprof: rank 0 aborted with code 42"
    dies "exited with status 9" 1 "$(program ends)" _exit 9 survived-signals
}

@test "a job that has survived signals or an MPI error is still running" {
    for trouble in survived-signals survived-error; do
        launch_background 2 "$(program ends)" until-go $trouble
        eventually test -e ready
        seen=$(mpiprof status "$(snapshots)" && report "$(snapshots)")
        touch go
        wait $!
        assert_contains "$seen" "still running"
        assert_lacks "$seen" SIG
        assert_lacks "$seen" abort
        rm go ready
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
            # Hydra then ends with status 0 in one run of three, without us too.
            if [[ $MPI_KIND == openmpi ]]; then job_fails; else wait $! || true; fi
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
    job_fails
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

# bats test_tags=unsanitized
@test "_exit in a handler, after the last session, does nothing that is unsafe there" {
    run launch_bare 1 "$(program exit_in_handler)"
    [[ $status != 77 ]] || skip "this MPI has no sessions"
    run -0 launch 1 "$(program exit_in_handler)"
    assert_value 1 "$(snapshots)" calls function=MPI_Session_init
}
