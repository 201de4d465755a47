#!/usr/bin/env bats
# The page of `mpiprof jobs` in the headless browser that TEST_BROWSER names.

load ../helpers

setup_file() {
    "$PREFIX/bench/spool" "$BATS_FILE_TMPDIR" 600
    cp -r "$TESTS/profiles/version-1.partial" "$BATS_FILE_TMPDIR"
    sed 's|username="unknown"|username="\&lt;/script>\&lt;img src=x onerror=alert(1)>"|' \
        "$TESTS/data/nested.ipm.xml" >"$BATS_FILE_TMPDIR/ocean.ipm.xml"
}

check() { limited node "$BATS_TEST_DIRNAME/jobs.js" "$1" "${2:-$BATS_FILE_TMPDIR}"; }

@test "the tables of many jobs are the tool's, and names stay text" { check figures; }

@test "the overview names the slow node, the routine and the odd runs" { check claims; }

@test "a program leads to its jobs, which survive a reload" { check narrowing; }

@test "the page of one log with nothing to claim has no gaps" {
    check views "$TESTS/data/nested.ipm.xml"
}
