#!/usr/bin/env bats
# The long forms of tests/sampler_harms.bats, and other profilers and runtimes.

load ../helpers
load ../samples

@test "no deadlock in ten minutes of throw, backtrace, dlopen, malloc and short threads" {
    local seconds=${DEADLOCK_SECONDS:-600}
    TEST_TIMEOUT=$((seconds + 120)) unharmed "$(sample_program locks)" "$seconds"
    assert_between "$(grep -oP 'unharmed after \K\d+' <<<"$output")" 1000 1e12
}

@test "no sleep is cut short in a long run, with either kind of timer" {
    survives sleeps 15
    as_kernel 4.18.0 survives sleeps 15
}

@test "nor by samples that are put off past the tick" {
    needs_delayed_samples
    survives sleeps_by_the_clock 15
}

@test "fork ends with 4 GiB resident" {
    survives forks 4
    as_kernel 4.18.0 survives forks 4
}

@test "1,000 children run new programs" {
    survives spawns 1000
}

@test "a rank replaces itself with a new program while its timer expires, 50 times" {
    for _ in {1..50}; do
        run -0 limited env LD_PRELOAD="$PRELOAD" "$(sample_program harms)" replaces_itself 0.01
        assert_contains "$output" unharmed
    done
}

@test "user ids change and threads are cancelled for a long time" {
    survives changes_user 10
    survives cancels_threads 10
}

@test "gperftools takes its own samples beside ours" {
    unharmed env CPUPROFILE=theirs "$(sample_program harms -Wl,--no-as-needed -l:libprofiler.so.0)" \
        just_works 2
    assert_between "$(grep -oP 'interrupts/evictions/bytes = \K\d+' <<<"$output")" 100 220
}

@test "Java handles its faults and stack overflows" {
    local home
    home=$(dirname "$(dirname "$(realpath "$(command -v javac)")")")
    javac -d . "$TESTS/programs/samples/Guest.java"
    unharmed "$(sample_program hosts_java -I"$home/include" -I"$home/include/linux")" \
        "$home/lib/server/libjvm.so"
}
