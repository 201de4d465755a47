#!/usr/bin/env bats
# mpiprof run: what the launcher gets, how it ends, and what is said when no profile appears.
# shellcheck disable=SC2016,SC2154

load helpers

# Starts `mpiprof run` in a process group of its own, on a command that logs each SIGUSR1 and ends
# with status 7 at SIGTERM.
start_listener() {
    setsid mpiprof run python3 -c '
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1, signal.SIGTERM})
print(os.getpid(), file=open("pid", "w"))
while signal.sigtimedwait({signal.SIGUSR1, signal.SIGTERM}, 60).si_signo == signal.SIGUSR1:
    print("signal", flush=True)
sys.exit(7)' >signals 3>&- &
    listener=$!
    eventually test -s pid
}

stop_listener() {
    local status=0
    kill -TERM "$listener"
    wait "$listener" || status=$?
    assert_equal "$status" 7
}

@test "run: options become settings, and an existing preload is kept in front" {
    LD_PRELOAD=libm.so.6 run -0 mpiprof run -o 'a b' --sync --stall=5 env
    assert_contains "$output" "LD_PRELOAD=libm.so.6:$(realpath "$PRELOAD")"
    assert_contains "$output" "MPIPROF_OUTPUT=a b"
    assert_contains "$output" MPIPROF_SYNC=1
    assert_contains "$output" MPIPROF_STALL=5
}

@test "run: a bad option stops it before the job starts" {
    run -2 mpiprof run --memory lots touch started
    assert_contains "$output" "--memory takes a whole number from 1 to 2048, not 'lots'"
    run -2 mpiprof run --pcontrol tau touch started
    assert_contains "$output" "--pcontrol takes standard|ipm"
    [ ! -e started ]
}

@test "run: arguments, standard input and output reach the command as they are" {
    run -0 --separate-stderr mpiprof run sh -c 'cat; printf "[%s]" "$@"' sh --sync '$x y' <<<input
    assert_equal "$output" $'input\n[--sync][$x y]'
}

@test "run: ends with the command's status, or by its signal" {
    run -42 mpiprof run sh -c 'exit 42'
    run -0 --separate-stderr python3 -c 'import subprocess
print(subprocess.call(["mpiprof", "run", "sh", "-c", "kill -TERM $$"]))'
    assert_equal "$output" -15
    run -127 mpiprof run ./absent
    assert_equal "$output" "mpiprof: cannot run ./absent: No such file or directory"
}

@test "run: the command inherits ignored and blocked signals" {
    local inherit=(env --ignore-signal="HUP,CHLD" --block-signal=USR2)
    run -0 --separate-stderr "${inherit[@]}" mpiprof run grep -E '^Sig(Ign|Blk)' /proc/self/status
    assert_equal "$output" "$("${inherit[@]}" grep -E '^Sig(Ign|Blk)' /proc/self/status)"
}

@test "run: a signal sent to it alone is passed on" {
    start_listener
    kill -USR1 "$listener"
    stop_listener
    assert_equal "$(cat signals)" signal
}

@test "run: a signal sent to the whole job arrives once" {
    start_listener
    # Stopped, it cannot pass a copy on before the command has taken the original.
    kill -STOP "$listener"
    kill -USR1 -- "-$listener"
    eventually test -s signals
    kill -CONT "$listener"
    stop_listener
    assert_equal "$(cat signals)" signal
}

@test "run: SIGKILL takes the command with it" {
    start_listener
    disown "$listener"
    kill -KILL "$listener"
    has_ended() { [[ $(ps -o state= -p "$(cat pid)") != [RSD] ]]; }
    TEST_TIMEOUT=20 eventually has_ended
}

@test "run: says when no MPI call was seen, whatever older profiles lie about" {
    touch old.2.1.mpiprof.xml
    run -0 mpiprof run true
    assert_contains "$output" "no profile appeared in this directory"
}

@test "run: names a program that has MPI linked statically" {
    run -0 limited mpiprof run "${MPIEXEC[@]}" -n 1 "$(program own_mpi)"
    assert_contains "$output" "own_mpi has MPI linked statically"
}

@test "run: without its library, the job still runs" {
    install -D "$MPIPROF" bin/mpiprof
    run -3 bin/mpiprof run sh -c 'exit 3'
    assert_contains "$output" "the job runs unprofiled"
}

@test "run: profiles a job, and has nothing to add" {
    run -0 limited mpiprof run -o out.xml -- "${MPIEXEC[@]}" -n 2 "$(program barriers)"
    assert_lacks "$output" "no profile"
    assert_value 6 out.xml calls function=MPI_Barrier
}
