#!/usr/bin/env bats
# The course of a run: peaks of memory, pauses and hangs.

load helpers

slices() { mpiprof report --full "$1" | sed -n '/^-- Timeline/,/^$/p' | sed '1,2d; $d'; }

@test "a pause is not measured, and a brief peak of memory shows in its slice alone" {
    depends_on_timing
    launch 2 "$(program course)"
    slices "$(profile)" >slices.txt
    [[ $(sed -n 2p slices.txt) =~ n/a.*MiB.*2\ paused$ ]] || fail "$(<slices.txt)"
    assert_lacks "$(tail -n 2 slices.txt)" paused
    mpiprof html "$(profile)" -o page.html
    grep -qE '\[null,null,null,[0-9]+,[0-9]+,[0-9]+,null,0,2\]' page.html
    peak=$(mpiprof report "$(profile)" | tr -s ' \n' ' ' | sed 's/.*peak memory \([0-9]*\).*/\1/')
    assert_between "$peak" 64 1000
    assert_between "$(grep -cE " $peak(\.[0-9])? MiB +0\$" slices.txt)" 1 3
}

@test "a rank that waits for a hung one is in MPI to the end, and the finding names the other" {
    depends_on_timing
    mkfifo restart
    run launch 2 "$(program course)" restart
    assert_between "$(slices ./*.partial | awk '!/ended/ { most = $6 } END { print most + 0 }')" 99 100
    banner=$(mpiprof report ./*.partial | tr -s ' \n' ' ')
    assert_contains "$banner" "1. Stall: "
    assert_lacks "$banner" "Slow metadata"
    assert_contains "$banner" "rank 1 made no MPI call in the last"
}
