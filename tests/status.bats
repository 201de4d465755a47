#!/usr/bin/env bats
# `mpiprof status` on jobs that really hang.

load helpers

teardown() {
    [[ -z ${job:-} ]] || stop_job
}

start_job() {
    MPIPROF_SAMPLE=250 MPIPROF_SNAPSHOT=1 launch_background "$1" "$(program "$2")" "${@:3}"
    job=$!
}

stop_job() {
    kill -TERM "$job"
    wait "$job" || true
    job=
}

# at WORD: the place of the line in hangs.c with that comment.
at() { echo "at hangs.c:$(grep -n "/\* $1 \*/" "$TESTS/programs/hangs.c" | cut -d: -f1)"; }

# within ROUTINE WORD: the same for strays.c, as a frame of a stack.
within() { echo "$1 (strays.c:$(grep -n "/\* $2 \*/" "$TESTS/programs/strays.c" | cut -d: -f1))"; }

# status_says FILE PART...: whatever the line breaks.
status_says() {
    local part
    said=$(mpiprof status "$1" --all 2>&1 | tr -s ' \n' ' ')
    for part in "${@:2}"; do
        assert_contains "$said" "$part" || return
    done
}

running_job_says() { status_says ./*.partial "$@" 2>last.log; }

@test "status names cycles through receives, waits and polls, while the job runs and afterwards" {
    local parts=(
        "cycle of 2 ranks: rank 0 waits in MPI_Recv $(at receives) for rank 1, which waits in"
        "cycle of 2 ranks: rank 3 waits in MPI_Waitall $(at completes) for rank 4, which waits in"
        "cycle of 2 ranks: rank 5 polls in MPI_Test $(at tests) for rank 6, which polls in"
        "Rank 7 waits for tag 1 from rank 8, which has sent it more messages"
        "rank 7 waits for rank 8, which is outside MPI"
        "ranks 0-1: MPI_Recv $(at receives) for "
        "rank 1, from rank 0, tag 5, communicator MPI_COMM_WORLD"
        "rank 4 awaits MPI_Irecv $(at posts), from rank 3, tag 6, communicator MPI_COMM_WORLD"
        "ranks 5-6: polling with MPI_Test $(at tests) for "
        "rank 8: outside MPI for "
        "last call MPI_Send $(at mistags)"
    )
    start_job 9 hangs messages
    eventually running_job_says "still running" "${parts[@]}" || fail "$(<last.log)"
    assert_lacks "$said" "rank 2 waits"
    stop_job
    mpiprof merge ./*.partial -o merged.xml
    status_says merged.xml "${parts[@]}"
}

@test "status names skipped and mismatched collectives" {
    start_job 12 hangs collectives
    eventually running_job_says \
        "rank 1 did not call MPI_Barrier $(at synchronises) (collective 1 on communicator ranks 0-1)" \
        "rank 1 is in MPI_Finalize instead" \
        "rank 2 called MPI_Barrier $(at synchronises); rank 3 called MPI_Allreduce $(at reduces)" \
        "Mismatched roots: as collective 1 on communicator ranks 4-5, rank 4 called MPI_Bcast $(at broadcasts) with root 5" \
        "Left behind: rank 9 still in MPI_Bcast $(at miscounts)" \
        "waits in MPI_Probe $(at probes) for any rank, and all that could send are stuck" \
        "Held up: rank 0 waits for rank 1, which has reached MPI_Finalize" \
        "rank 7 is in MPI_Recv $(at receives) instead" \
        "cycle of 2 ranks: rank 6 waits in MPI_Barrier $(at synchronises) for rank 7, which" ||
        fail "$(<last.log)"
}

@test "status names the rank that was killed, not the SIGTERM that follows" {
    needs_mpi openmpi # other launchers answer with SIGKILL, which leaves no new snapshot
    run launch 3 "$(program hangs)" killed
    status_says ./*.partial "State Rank 1 on " "stopped without a word" "Stale: rank 1."
}

@test "status of a complete profile says that the run ended normally" {
    launch 2 "$(program barriers)"
    status_says "$(profile)" "ended normally"
}

@test "status groups the ranks that spin or block outside MPI, and gives their stacks" {
    local parts=(
        "Held up: rank 0 waits for ranks 1-4, which are outside MPI. Ranks 1,3 are computing in converge"
        "Rank 4 is computing in check_rank"
        "Rank 2 is blocked in the system call read, in $(within read_restart reads)."
        "ranks 1,3: outside MPI for "
        "$(within step spins) main (strays.c:"
        "$(within read_restart reads) step (strays.c:"
    )
    start_job 5 strays waits spins reads late checks
    eventually running_job_says "${parts[@]}" || fail "$(<last.log)"
    stop_job
    mpiprof merge ./*.partial -o merged.xml
    status_says merged.xml "${parts[@]}"
    assert_contains "$(mpiprof html merged.xml -o -)" "blocked in the system call read"
}

@test "status finds the thread that holds its rank up, and passes over idle ones" {
    start_job 3 strays asks joins omp
    eventually running_job_says \
        "Held up: rank 0 waits for ranks 1-2, which are outside MPI." \
        "Other threads of ranks 1-2 are computing in converge" \
        "Rank 1 is blocked in the system call futex, in $(within join_workers joins)" \
        "rank 1: another thread, blocked in the system call read, in $(within read_restart reads)" \
        "waiting for other OpenMP threads in step" || fail "$(<last.log)"
    assert_equal "$(mpiprof status ./*.partial | grep -c '^ranks\? 0')" 1
}

@test "a crash gives the stack of its fault in status, the banner and the page, also unsampled" {
    local fault
    MPIPROF_SAMPLE=0 MPIPROF_OUTPUT=own.xml run launch 2 "$(program strays)" waits crashes
    fault="The fault was in $(within deposit crashes), called from $(within step deposits), from main"
    status_says own.xml.partial "$fault" "rank 1: got SIGSEGV; crashed in $(within deposit crashes)"
    assert_contains "$(mpiprof report own.xml.partial | tr -s ' \n' ' ')" "$fault"
    mpiprof merge own.xml.partial -o merged.xml
    assert_contains "$(mpiprof html merged.xml -o -)" "$fault"

    MPIPROF_OUTPUT=library.xml run launch 1 "$(program strays)" overruns
    status_says library.xml.partial "called from $(within deposit overruns)" \
        "crashed in $(within deposit overruns)"
}
