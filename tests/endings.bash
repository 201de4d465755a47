# For tests of jobs that die. TEST_REPEAT=20 repeats each death.
# shellcheck shell=bash disable=SC2154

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

is_failure() { [[ $1 != 0 && $1 != 124 ]]; }

# Waits for the job in the background.
job_fails() {
    local status=0
    wait $! || status=$?
    is_failure $status || fail "status $status: $(cat job.log)"
}

# We die of a fault by queueing its signal again, with its details. qemu-user takes that for a fault
# of its own, in any program, and ends with another status.
broke_emulator() { [[ ${AARCH64_BUILD:-} && $output == *"assertion failed: (cpu == current_cpu)"* ]]; }

# dies CAUSE RANKS PROGRAM...: with the same status as without us, and 10 reductions on each rank.
dies() {
    local cause=$1 bare turn
    run launch_bare "${@:2}"
    bare=$status
    is_failure "$bare" || fail "without the preload it ended with $bare"
    for ((turn = 0; turn < ${TEST_REPEAT:-1}; turn++)); do
        rm -rf ./*.partial
        run launch "${@:2}"
        is_failure "$status" || fail "status $status, not $bare: $output"
        ! broke_emulator || status=$bare
        # Hydra's status depends on which of the ranks it sees end first.
        [[ $status == "$bare" || ($MPI_KIND != openmpi && $2 -gt 1) ]] ||
            fail "status $status, not $bare: $output"
        assert_value $((10 * $2)) "$(snapshots)" calls function=MPI_Allreduce
        assert_contains "$(report "$(snapshots)")" "$cause"
        # A rank that is killed unwarned cannot say so.
        [[ $cause == *handler* || $cause == fatal* ]] || assert_contains "$output" "mpiprof: rank "
    done
}

threads_die_together() {
    local how
    for how in default handler "MPI's handler"; do
        dies "got SIGSEGV" "${1:-1}" "$(program threads_die)" "$how"
    done
    dies "got SIGABRT" "${1:-1}" "$(program threads_die)" abort
    dies "status 3" "${1:-1}" "$(program threads_die)" exit
    dies "status 3" "${1:-1}" "$(program threads_die)" _exit
}
