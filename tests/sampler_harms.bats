#!/usr/bin/env bats
# What samplers have done to jobs, at the highest rate. tests/sampling/ has the long forms.

load helpers
load samples

@test "sampling: no deadlock with throw, backtrace, dlopen, malloc or short threads" {
    unharmed "$(sample_program locks)" 0.5
}

# bats test_tags=unsanitized
@test "sampling: no deadlock while the tables grow under a limit on address space" {
    # shellcheck disable=SC2016
    unharmed bash -c 'ulimit -v 2000000; exec "$0"' "$(sample_program slow_growth)"
}

@test "sampling: no sleep, poll or read is cut short, with either kind of timer" {
    survives sleeps 0.3
    as_kernel 4.18.0 survives sleeps 0.3
}

@test "sampling: Fortran's records pass through a FIFO whole" {
    mkfifo records
    RANKS=2 unharmed "$(sample_program fifo)"
}

@test "sampling: no signal comes within MPI_Init, and no timer is left after MPI_Finalize" {
    SLOW_INIT=1 as_kernel "$(uname -r)" survives just_works 0.05
}

@test "sampling: fork ends, and children and new programs get no signal" {
    survives forks 0.1
    survives spawns 20
    run -0 launch 1 "$(sample_program harms)" newly_run alone
    run -0 limited env LD_PRELOAD="$PRELOAD" "$(sample_program harms)" replaces_itself 0.02
    assert_contains "$output" unharmed
}

@test "sampling: a program may reset, handle, block or wait for all signals" {
    survives resets_signals 0.05
    survives handles_all_signals 0.05
    survives waits_for_signals 0.1
}

@test "sampling: glibc's own signals still change the user and cancel threads" {
    survives changes_user 0.15
    survives cancels_threads 0.1
}

@test "sampling: the program's own profiling timer, real-time signals and gprof still work" {
    survives has_own_timers 0.25
    unharmed "$(sample_program harms -pg)" just_works 0.15
    assert_contains "$(gprof -b -p "$(sample_program harms -pg)" gmon.out | sed -n 6p)" busy
}

@test "sampling: errno and the floating-point state are kept" {
    survives keeps_state 0.1
}

@test "sampling: a launcher or shell gets no timer" {
    [[ -e /proc/self/timers ]] || skip "this kernel does not list timers"
    # shellcheck disable=SC2016
    run -0 launch 1 sh -c 'cat /proc/$$/timers /proc/$PPID/timers'
    assert_equal "$output" ""
}

@test "sampling: nearly full stacks of threads and fibers do not overflow" {
    survives fills_stacks 0.1
    assert_between "$(in_routine work_at_the_edge)" 0.01 100
}

@test "sampling: nor do the program's alternate stacks, and it does not see ours" {
    survives has_alternate_stacks 0.05
    survives jumps_off_a_small_stack 0.1
}

@test "sampling: a jump out of a handler leaves glibc's signal unblocked" {
    survives jumps_out_of_a_handler 0.05
    survives jumps_out_of_blocking_handlers 0.05
}

# bats test_tags=unsanitized
@test "sampling is off under ThreadSanitizer, whose functions a handler must not call" {
    run launch 1 "$(sample_program harms -fsanitize=thread)" just_works 0.01
    [[ $output != *"unexpected memory mapping"* ]] || skip "it does not start on this kernel"
    assert_contains "$output" "is not sampled"
}

@test "sampling is off, and says so once, where signals would cut system calls short" {
    echo 1-47 >cores
    NOHZ_FULL=$PWD/cores run -0 as_kernel 4.18.0 launch 2 "$(sample_program harms)" just_works 0.05
    assert_equal "$(grep -c 'is not sampled' <<<"$output")" 1
    assert_lacks "$(cat "$(profile)")" '>busy'
}
