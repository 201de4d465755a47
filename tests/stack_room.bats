#!/usr/bin/env bats
# The start and the end of a run fit a small stack.

load helpers

# Or mpirun lingers for seconds after an abnormal end.
export OMPI_MCA_odls_base_sigkill_timeout=0

# stack_used launch|launch_bare CALL: in bytes.
stack_used() {
    rm -rf stack.* ./*.mpiprof.xml*
    "$1" 1 "$(program small_stack_ends -Wl,-z,now)" "$2" >job.log 2>&1 || true
    echo $((1048576 - $(cmp stack.* /dev/zero | grep -oP '(byte|char) \K\d+')))
}

@test "MPI_Init, MPI_Finalize, MPI_Abort and exit take under 4 KB more of the caller's stack" {
    calls=(init finalize abort exit)
    [[ $MPI_KIND != mpich ]] || calls+=(session)
    for call in "${calls[@]}"; do
        bare=$(stack_used launch_bare "$call")
        added=$(($(stack_used launch "$call") - bare))
        assert_between "$added" -4096 4096 || fail "in $call"
        compgen -G '*.mpiprof.xml*'
    done
}
