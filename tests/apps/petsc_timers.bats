#!/usr/bin/env bats
# PETSc's stages and events as regions, against its own -log_view.
# shellcheck disable=SC2154

load ../helpers
load ../regions

setup() {
    enter_workdir
    # shellcheck disable=SC2046
    poisson=$(program "$BATS_TEST_DIRNAME/poisson.c" $(pkg-config --cflags --libs PETSc))
}

# counts FILE: the calls, flops, messages and lengths of each event in a -log_view.
counts() { awk '/^[A-Z][A-Za-z]+ +[0-9]+ 1\.0 / { print $1, $2, $6, $8, $9, $10 }' "$1"; }

# Prints a stage's messages and their mean length, as -log_view rounds them.
sent_in() {
    mpiprof table "$(profile)" --by kind --where "region=$1*" --format csv \
        --columns messages_sent,bytes_sent | awk -F, '$1 == "p2p" || $1 == "post" { n += $2; b += $3 }
            END { printf "%.3e %.3e\n", n, b / n }'
}

@test "each stage has the messages, lengths and flops of -log_view, and each event its count" {
    launch_bare 2 "$poisson" -log_view :bare.log
    launch 2 "$poisson" -log_view :profiled.log
    diff <(counts bare.log) <(counts profiled.log)

    for stage in Assembly Solution; do
        read -r _ _ _ _ flops _ messages _ length _ < <(grep -E "^ *[12]: +$stage:" profiled.log)
        assert_equal "$(sent_in $stage)" "$messages $length"
        assert_equal "$(printf %.4e "$(region_value $stage flops)")" "$flops"
    done
    for event in MatMult MatSolve VecMDot VecScatterEnd; do
        calls=$(counts profiled.log | awk -v event=$event '$1 == event { n += $2 } END { print n }')
        assert_equal "$(region_value $event entries --flat)" $((2 * calls))
    done
    assert_equal "$(region_rows misnested | uniq)" 0
}

@test "events need no -log_view, and the program sees logging as it would without the profiler" {
    run -0 launch 2 "$poisson" -ksp_max_it 5
    assert_contains "$output" "logging is off"
    region_rows region,entries >without_logging
    assert_equal "$(region_value Solution/KSPSolve/MatMult entries)" 10
    rm ./*.xml

    run -0 launch 2 "$poisson" -ksp_max_it 5 -begin_logging
    assert_contains "$output" "logging is on"
    region_rows region,entries | diff without_logging -
}

@test "solves within a solve, or within the set-up of multigrid, count as they do in -log_view" {
    launch 1 "$poisson" -ksp_type cg -pc_type gamg -log_view :profiled.log
    for event in KSPSolve PCApply PCSetUp MatMult; do
        read -r _ calls flops _ < <(counts profiled.log | grep "^$event ")
        assert_equal "$(region_value $event entries --flat)" "$calls"
        assert_equal "$(printf %.2e "$(region_value $event flops --flat)")" "$flops"
    done
}
