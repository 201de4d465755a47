#!/usr/bin/env bats
# One version of CPython, TEST_PYTHON. `run` goes through them all.

load ../helpers
load ../python

setting() { "$PYTHON" -c "import sysconfig; print(sysconfig.get_config_var('$1'))"; }

@test "the layout is that of the headers, and lines are those that dis gives" {
    local headers
    headers=$(setting INCLUDEPY)
    cc -shared -fPIC -w -I"$ROOT/src" -I"$headers" -I"$headers/internal" \
        "$BATS_TEST_DIRNAME/layout.c" "$ROOT"/src/record/python/{layouts,lines}.c -o layout.so
    "$PYTHON" "$BATS_TEST_DIRNAME/check_layout.py"
}

@test "calls have the frames and lines that Python itself gives" { check_callers; }

@test "samples of running and sleeping threads fall on their lines" { check_samples; }

@test "samples do no harm, and calls keep their lines, while threads and code come and go" {
    MPIPROF_SAMPLE=1000 launch 1 "$PYTHON" -W ignore "$SCRIPTS/churn.py" "${CHURN_SECONDS:-3}"
    python3 "$SCRIPTS/check_callers.py" "$(profile)"
}

@test "marks are built-in functions, and take any name" { check_regions; }

@test "the interpreter may be a library that is loaded late" {
    local library
    library=$(setting LIBDIR)/libpython$(setting LDVERSION).so
    [[ -e $library ]] || skip "it has no shared library"
    PYTHONHOME=$(setting prefix) check_host "$(program "$SCRIPTS/host.c")" "$library"
}

@test "the interpreter may be linked into the program" {
    local archive
    archive=$(setting LIBPL)/libpython$(setting LDVERSION).a
    [[ -e $archive ]] || skip "it has no static library"
    check_host "$(program "$SCRIPTS/host.c" -no-pie -Wl,--whole-archive "$archive" \
        -Wl,--no-whole-archive -lm -lz -lexpat)" ''
}

@test "the lines' shares are those that py-spy sees in the same run" {
    [[ -n ${PY_SPY:-} ]] || skip "PY_SPY is not set"
    depends_on_timing
    # shellcheck disable=SC2016
    MPIPROF_SAMPLE=250 launch_background 1 sh -c 'echo $$ >pid; exec "$@"' - \
        "$PYTHON" "$BATS_TEST_DIRNAME/spied.py" 7
    eventually test -e started
    "$PY_SPY" record --pid "$(<pid)" --duration 6 --rate 150 --nonblocking --format raw --output stacks
    wait $!
    mpiprof table "$(profile)" --of compute --by site --columns samples --format csv >sites.csv
    python3 "$BATS_TEST_DIRNAME/compare_shares.py" stacks sites.csv >&3
}
