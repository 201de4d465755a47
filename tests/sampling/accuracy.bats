#!/usr/bin/env bats
# The sampler's figures at 3,000 samples or more. These need an idle machine.

load ../helpers
load ../samples

# Two points is over twice the error that chance gives, so a second try is seldom needed.
# shellcheck disable=SC2034
BATS_TEST_RETRIES=1

assert_enough_samples() { assert_between "$(sampled samples "$@")" 3000 1e9; }

cpu_of_program() { awk -v all="$(timed cpu)" -v ours="$(timed cpu_of_mpiprof)" 'BEGIN { print all - ours }'; }

@test "routines of known cost are within 2 points at the usual rate, on a rank that waits" {
    MPIPROF_SAMPLE=100 measure 2 shares 70
    assert_enough_samples
    assert_shares 2 dynamics chemistry radiation
    assert_adds_up 0.1
}

@test "so they are with the timers of an old kernel" {
    as_kernel 4.18.0 measure 1 shares 16
    assert_enough_samples
    assert_shares 2 dynamics chemistry radiation
}

@test "sleeping, reading and computing are within 2 points" {
    measure 1 waits 15
    assert_enough_samples thread=0
    assert_shares 2 dynamics nap read_input
    assert_adds_up 0.1 thread=0
}

@test "single long sleeps are within 2 points" {
    MPIPROF_SAMPLE=100 measure 1 long_waits 3
    assert_shares 2 nap first_part
}

@test "time in the kernel goes to the routine that made the system call" {
    measure 1 system_time 16 10
    assert_enough_samples
    assert_shares 2 copy_zeros dynamics
    assert_lacks "$(<job.log)" "A kernel this old"
}

@test "an old kernel cannot do that, and the banner says so" {
    as_kernel 4.18.0 measure 1 system_time 3 10
    assert_contains "$(<job.log)" "A kernel this old"
}

@test "loops in step with the rate or with the kernel's tick are within 2 points" {
    needs_delayed_samples
    for period_ms in 1 4 10; do
        measure 1 in_step 25 "$period_ms"
        assert_ratio 2 tick tock
        assert_lacks "$(<job.log)" "keep step"
    done
}

@test "where a loop in step with the tick cannot be sampled fairly, the banner says so" {
    measure 1 shares 2
    assert_lacks "$(<job.log)" "keep step"
    measure 1 in_step_after_naps 2 4
    assert_lacks "$(<job.log)" "keep step"
    measure 1 in_step_asleep 2 20
    assert_contains "$(<job.log)" "keep step"
    # With so little room for signals, the sampler opens no perf event.
    ulimit -i 1000
    measure 1 in_step 2 4
    assert_contains "$(<job.log)" "keep step"
}

@test "serial and threaded work are within 2 points, and their CPU time is that of getrusage" {
    measure 1 threads 16 2
    assert_shares 2 dynamics chemistry
    assert_near "$(sampled cpu_s)" "$(cpu_of_program)" 3
}

@test "200 threads are all sampled, at a bounded cost" {
    MPIPROF_SAMPLE=100 measure 1 threads 10 200
    assert_near "$(in_routine chemistry)" "$(timed chemistry)" 5
    assert_near "$(in_routine dynamics)" "$(timed dynamics)" 8
    assert_between "$(sampled samples activity=compute)" 400 1e9
    assert_between "$(timed cpu_of_mpiprof)" 0 "$(awk -v cpu="$(timed cpu)" 'BEGIN { print cpu / 100 }')"
}

@test "thousands of threads that are shorter than the period are within 4 points" {
    measure 1 short_threads 16
    assert_shares 4 dynamics chemistry
}

@test "among millions of calls, a snapshot adds up within 3% too" {
    MPIPROF_SAMPLE=100 run launch 1 timeout 10 "$(sample_program costs)" many_calls 100
    "$MPIPROF" merge ./*.partial
    assert_adds_up 3
}
