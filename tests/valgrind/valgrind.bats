#!/usr/bin/env bats
# A program in which Valgrind finds nothing stays so. MPI has errors and leaks of its own, so each
# is put down to the innermost library in its stack that is not the C library.

load ../helpers

VALGRIND=(valgrind --leak-check=full --fair-sched=yes --child-silent-after-fork=yes
    --xml=yes --xml-file=%p.valgrind)
NOT_LIBC="not(contains(obj, '/libc.so') or contains(obj, '/ld-') or contains(obj, 'vgpreload'))"
IS_OURS="contains(obj, 'libmpiprof.so') or contains(obj, '/mpiprof/') or contains(obj, 'libunwind')"

# assert_clean PROCESSES
assert_clean() {
    local logs=(*.valgrind) log
    assert_equal "${#logs[@]}" "$1"
    for log in "${logs[@]}"; do
        grep -q '<state>FINISHED' "$log"
        assert_equal "$(xmllint --xpath "//error[stack[1]/frame[$NOT_LIBC][1][$IS_OURS]]" "$log" 2>/dev/null)" ""
    done
}

lost_blocks() {
    xmllint --xpath 'sum(//error[kind="Leak_DefinitelyLost"]/xwhat/leakedblocks)' ./*.valgrind |
        awk '{ sum += $1 } END { print sum }'
}

@test "threads, regions and snapshots add no error and no leak, also within MPI" {
    launch_bare 2 "${VALGRIND[@]}" "$(program busy_threads)" 0
    bare=$(lost_blocks)
    rm ./*.valgrind
    MPIPROF_SNAPSHOT=1 MPIPROF_TRACE=100 run -0 launch 2 "${VALGRIND[@]}" "$(program busy_threads)" 2
    assert_contains "$output" busy_threads.c:
    assert_clean 2
    assert_between "$(lost_blocks)" 0 "$bare"
}

# Valgrind takes the data of any thread that is still running for possibly lost.
@test "a run that ends before MPI_Finalize" {
    run launch 1 "${VALGRIND[@]}" --errors-for-leak-kinds=definite --show-leak-kinds=definite \
        "$(program small_stack_ends)" exit
    assert_contains "$output" "before MPI_Finalize"
    assert_clean 1
}

@test "a profile that is merged from snapshots" {
    run -0 launch_bare 1 env LD_PRELOAD="$PRELOAD" "${VALGRIND[@]}" "$(program barriers)" : \
        -n 1 "$(program barriers)"
    assert_value 3 "$(profile)" calls function=MPI_Barrier rank=0
    assert_clean 1
}

@test "call paths through frames of every shape" {
    run -0 launch 1 "${VALGRIND[@]}" "$(program automatic_arrays)"
    run -0 launch 1 "${VALGRIND[@]}" "$(program stack_shapes)"
    assert_clean 2
}
