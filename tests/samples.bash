# What the tests of the sampler share. They run the programs in tests/programs/samples.
# shellcheck shell=bash disable=SC2154

export MPIPROF_SAMPLE=1000

sample_program() {
    local sources=("$TESTS/programs/samples/$1".[cf]*)
    program "${sources[0]}" "${@:2}"
}

# as_kernel RELEASE COMMAND...: the ranks take the kernel for that one.
as_kernel() {
    local imitation
    imitation=$(sample_program other_system) || return
    KERNEL_RELEASE=$1 LD_PRELOAD=$imitation "${@:2}"
}

# unharmed PROGRAM ARGUMENT...: one rank runs to its proper end, and was sampled while it ran.
unharmed() {
    rm -rf ./*.mpiprof.xml*
    run launch "${RANKS:-1}" "$@"
    ((status == 0)) || fail "status $status: $output" || return
    assert_contains "$output" unharmed
    assert_between "$(sampled cpu_s)" 1e-6 1e9
}

# survives SCENARIO NUMBER
survives() { unharmed "$(sample_program harms)" "$@"; }

# measure RANKS SCENARIO SECONDS [NUMBER]: leaves the routines' own timings in timers.txt.
measure() {
    rm -f ./*.mpiprof.xml input
    launch "$1" "$(sample_program costs)" "${@:2}" >timers.txt 2>job.log
}

timed() { awk -v name="$1" '$1 == name { print $2 }' timers.txt; }

# sampled COLUMN [KEY=VALUE...]: its sum over the rows of rank 0's samples that the pairs select.
sampled() {
    local pair keys=rank filters=()
    for pair in "${@:2}"; do
        keys+=,${pair%%=*}
        filters+=(--where "$pair")
    done
    "$MPIPROF" table "$(profile)" --of compute --by "$keys" --where "rank=${RANK:-0}" \
        "${filters[@]}" --columns "$1" --format csv |
        awk -F, 'NR > 1 { sum += $NF } END { print sum + 0 }'
}

# in_routine NAME: rank 0's sampled time in it and in all that it calls.
in_routine() {
    "$MPIPROF" table "$(profile)" --of compute --by routine --where rank=0 --columns total_s \
        --format csv | awk -F, -v name="$1" '$1 == name { time = $2 } END { print time + 0 }'
}

# assert_near NUMBER EXPECTED PERCENT [WHOLE]: within that part of WHOLE, or else of EXPECTED.
assert_near() {
    local bounds
    read -ra bounds < <(awk -v x="$2" -v part="$3" -v whole="${4:-$2}" \
        'BEGIN { print x - whole * part / 100, x + whole * part / 100 }')
    assert_between "$1" "${bounds[@]}"
}

# assert_shares POINTS ROUTINE...: each one's share of their time is as they measured it.
assert_shares() {
    local routine whole
    whole=$(for routine in "${@:2}"; do timed "$routine"; done | awk '{ s += $1 } END { print s }')
    for routine in "${@:2}"; do
        assert_near "$(in_routine "$routine")" "$(timed "$routine")" "$1" "$whole" ||
            fail "for $routine" || return
    done
}

# assert_ratio POINTS FIRST SECOND: the first's part of their time, whatever the whole is.
assert_ratio() {
    part() { awk -v a="$($1 "$2")" -v b="$($1 "$3")" 'BEGIN { print a / (a + b) }'; }
    assert_near "$(part in_routine "$2" "$3")" "$(part timed "$2" "$3")" "$1" 1
}

needs_delayed_samples() {
    [[ $(uname -m) == x86_64 ]] || skip "only for x86-64"
    "$(sample_program may_count)" || skip "perf events are not allowed"
}

# assert_adds_up PERCENT [KEY=VALUE...]: to rank 0's time outside MPI, as the recorder measured it.
assert_adds_up() {
    assert_near "$(sampled time_s "${@:2}")" "$(value "$(profile)" compute_before_s rank=0)" "$1"
}
