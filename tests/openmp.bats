#!/usr/bin/env bats
# The account of OpenMP's threads. Work is sleep here, so that it needs no idle machine:
# tests/sampling/openmp.bats has the accuracy.

load helpers
load samples
load openmp

losses_are_named() {
    team 1 3 "$1" "$2" all_losses 6 25 sleep
    assert_equal "$(reported "openmp['max_threads']")" 3
    assert_team_shares 10
    assert_contains "$(finding serial_code code)" "'routine': 'radiation'"
    assert_contains "$(finding uneven_loop text)" "parallel region in chemistry (openmp.c:"
    # The workers are numbered as they happen to start. Together they are idle for 0.68 s.
    assert_between "$(sampled time_s activity=idle thread=1 |
        awk -v other="$(sampled time_s activity=idle thread=2)" '{ print $1 + other }')" 0.4 100
}

@test "OpenMP: the serial routine and the uneven loop are named, and diff shows them mended" {
    depends_on_timing
    losses_are_named gnu default
    mv "$(profile)" before.xml
    team 1 3 gnu passive two_callers 6 20 sleep
    assert_equal "$(finding serial_code text) $(finding uneven_loop text)" "None None"
    run -0 mpiprof diff before.xml "$(profile)"
    [[ $output =~ serial\ code\ +radiation && $output =~ parallel\ regions\ +chemistry ]]

    # Each worker's samples and calls are under the routines that started their regions.
    assert_value 6 "$(profile)" calls function=MPI_Sendrecv thread=2 'path=main;*ocean;halo;*'
    assert_near "$(sampled time_s thread=1 'path=*;ocean;*')" "$(sampled time_s thread=1 'path=*;ice;*' |
        awk '{ print 3 * $1 }')" 40
    assert_between "$(sampled time_s thread=1 'path=main;*;ice;advection;*')" 0.06 100
}

@test "OpenMP: so they are with LLVM's runtime" {
    depends_on_timing
    [[ $MPI_KIND != intel ]] || skip "its wrapper takes no other compiler"
    losses_are_named llvm passive
    assert_lacks "$(mpiprof tree "$(profile)" --threshold 5)" omp_outlined
}

@test "OpenMP: a profile of version 2 shows its idle threads too" {
    first_row() { mpiprof table "$TESTS/profiles/version-2.xml" "$@" --format csv | sed -n '2s/\r//; 2p'; }
    assert_equal "$(first_row --of compute --by activity --columns samples)" idle,75
    assert_equal "$(first_row --of compute --by own_routine --columns samples)" "(idle threads),75"
    assert_equal "$(first_row --of compute --by routine --columns samples)" "libgomp.so.1 (idle),75"
    assert_equal "$(first_row --of binding --columns crowding)" node1,
}
