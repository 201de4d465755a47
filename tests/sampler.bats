#!/usr/bin/env bats
# What the sampler records. These runs are short, and so their bounds are wide: tests/sampling/ has
# the long ones.

load helpers
load samples

# A short run on a busy machine can have few samples.
depends_on_timing

@test "samples give the routines' shares, and add up to the time outside MPI" {
    measure 2 shares 1
    assert_shares 15 dynamics chemistry radiation
    assert_adds_up 3
}

@test "time in system calls goes to its routine, as input or as blocked" {
    measure 1 waits 0.8
    assert_shares 15 dynamics nap read_input
    assert_between "$(sampled samples own_routine=read_input activity=io)" 1 1e9
    assert_between "$(sampled samples own_routine=nap activity=blocked)" 1 1e9
    assert_equal "$(sampled samples own_routine=nap activity=io)" 0
    assert_adds_up 3 thread=0
}

@test "time without a core goes to the routine that was ready to run" {
    measure 1 starved 0.8
    assert_shares 8 first_part second_part
}

@test "threads that never call MPI are sampled, however short, in few records" {
    measure 1 short_threads 0.5
    assert_near "$(in_routine chemistry)" "$(timed chemistry)" 50
    assert_between "$("$MPIPROF" table "$(profile)" --of compute --by thread --format csv | wc -l)" 3 4
}

@test "C11's threads are sampled, and keep their results" {
    launch 1 "$(program "$TESTS/programs/samples/c11_threads.c")"
    assert_between "$(in_routine chemistry)" 0.15 10
}

@test "a sample has its region, and the next call that can wait" {
    measure 2 stretches 0.6
    RANK=1 assert_near "$(RANK=1 sampled time_s region=physics 'before=stretches*')" 0.3 20
    assert_near "$(sampled time_s region=none 'before=main*')" 0.15 30
    assert_adds_up 3
}

@test "a loop that keeps step with the kernel's tick is not misread" {
    needs_delayed_samples
    measure 1 in_step 1 1
    assert_ratio 18 tick tock
}

@test "on an old kernel, no signal is raised within a system call" {
    measure 1 system_time 0.4 10
    assert_between "$(sampled samples own_routine=copy_zeros)" 5 1e9
    as_kernel 4.18.0 measure 1 system_time 0.4 10
    assert_between "$(in_routine copy_zeros)" 0 0.04
    assert_adds_up 3
}

@test "the jumps to a library are no routine of the program's" {
    launch 1 "$(sample_program stubs)"
    assert_near "$(sampled samples own_routine=caller)" "$(sampled samples library='*')" 2
    assert_between "$(sampled samples routine='(linker stub)')" 1 1e9
}

@test "nothing is sampled in a pause" {
    measure 1 pauses 0.4
    assert_near "$(in_routine dynamics)" "$(timed dynamics)" 10
    assert_equal "$(in_routine chemistry) $(in_routine nap)" "0 0"
}

@test "past the cap on memory samples lose their stacks, and still add up" {
    MPIPROF_MEMORY=1 measure 1 many_stacks 1
    assert_contains "$(cat job.log)" "MPIPROF_MEMORY"
    assert_adds_up 3
    assert_lacks "$("$MPIPROF" table "$(profile)" --by site)" overflow
}

@test "a job that is killed keeps the samples since its last call" {
    MPIPROF_SNAPSHOT=1 launch_background 1 "$(sample_program costs)" long_waits 1000
    has_napped() { "$MPIPROF" table ./*.partial --of compute --by own_routine 2>&1 | grep -q nap; }
    eventually has_napped
    kill $!
    wait
}

@test "MPIPROF_SAMPLE=0 takes no samples" {
    MPIPROF_SAMPLE=0 measure 1 shares 0.1
    assert_lacks "$(cat "$(profile)")" dynamics
}
