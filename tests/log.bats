#!/usr/bin/env bats
# The banner and our messages go to the job's log or where MPIPROF_BANNER says, and nowhere else.
# shellcheck disable=SC2154,SC2016

load helpers

@test "standard output is the program's alone, and the banner is on standard error" {
    run -0 --separate-stderr launch 1 "$(program own_streams)" print
    assert_equal "$output" '{"energy": 1.5}'
    assert_equal "$stderr" "$(mpiprof report "$PWD/$(profile)")"
}

@test "MPIPROF_BANNER=stdout puts the banner after the program's output" {
    run -0 --separate-stderr limited mpiprof run --banner stdout "${MPIEXEC[@]}" -n 1 \
        "$(program own_streams)" print
    assert_equal "$output" "{\"energy\": 1.5}$(mpiprof report "$PWD/$(profile)")"
    assert_equal "$stderr" ""
}

@test "MPIPROF_BANNER=none leaves the log untouched, and failures has only those" {
    MPIPROF_BANNER=none MPIPROF_SNAPSHOT=1 launch_background 1 "$(program ends)" until-go
    eventually test -e ready
    # The line about snapshots would come with the first that is not the start's.
    for _ in 1 2; do
        touch ../mark
        eventually eval '[[ $(find . -name "*.partial" -newer ../mark) ]]'
    done
    touch go
    wait $!
    assert_equal "$(<job.log)" ""
    assert_value 10 "$(profile)" calls function=MPI_Allreduce
    MPIPROF_BANNER=none MPIPROF_OUTPUT=/proc/none/x MPIPROF_TYPO=1 run ! launch 1 "$(program ends)" _exit 3
    assert_lacks "$output" mpiprof
    assert_contains "$(mpiprof report ./*.partial)" "could not write in /proc/none"
    MPIPROF_BANNER=failures MPIPROF_OUTPUT=/proc/none/x run -0 launch 1 "$(program ends)" normally
    assert_lacks "$output" MPI_Allreduce
    assert_contains "$output" "mpiprof: cannot write in /proc/none"
}

@test "MPIPROF_BANNER adds to a file where the job started, or says why not" {
    echo earlier >banners
    MPIPROF_BANNER=banners run -0 launch 2 "$(program chdir)"
    assert_equal "$output" ok
    assert_equal "$(<banners)" "earlier"$'\n'"$(mpiprof report "$PWD/$(profile)")"
    mkfifo unread
    MPIPROF_BANNER=unread run -0 launch 1 "$(program barriers)"
    assert_contains "$output" "mpiprof: cannot write the banner to unread: "
    assert_contains "$output" MPI_Barrier
}

@test "the banner and messages reach the log, not the files that take the streams' place" {
    for how in reuse "freopen early" dup2; do
        # shellcheck disable=SC2086
        MPIPROF_BANNER=missing/file run -0 launch 1 "$(program own_streams)" $how
        assert_contains "$output" "cannot write the banner"
        assert_contains "$output" MPI_Barrier
    done
    MPIPROF_BANNER=stdout run -0 --separate-stderr launch 1 "$(program own_streams)" reuse early
    assert_contains "$output" MPI_Barrier
    assert_equal "$(xargs <result)" "result result result result"
}

@test "with no way left to the log, the banner is left out" {
    run -0 launch 1 "$(program own_streams)" everything
    assert_equal "$output" ""
    run -0 launch 1 bash -c 'exec "$0" dup2 2>&-' "$(program own_streams)"
    assert_equal "$output" ""
    assert_equal "$(xargs <result)" "result result"
    assert_equal "$(find . -name '*.mpiprof.xml' | wc -l)" 2
}
