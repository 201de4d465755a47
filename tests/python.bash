# What the tests of Python's frames share. TEST_PYTHON is the interpreter under test.
# shellcheck shell=bash disable=SC2034

PYTHON=${TEST_PYTHON:-/usr/bin/python3}
SCRIPTS=$TESTS/programs/python

setup() {
    enter_workdir
    MPI_LIBRARY=$(mpi_library)
    export MPI_LIBRARY PYTHONPATH=$SCRIPTS/site-packages:$ROOT/include PYTHONDONTWRITEBYTECODE=1
}

# line_in SCRIPT TEXT: "SCRIPT:LINE" of the first line that has the text.
line_in() { echo "$1:$(grep -nFm1 "$2" "$SCRIPTS/$1" | cut -d: -f1)"; }

# sampled KEY: the rows of time outside MPI by that key, as "KEY,SECONDS".
sampled() {
    mpiprof table "$(profile)" --of compute --by "$1" --columns time_s --format csv "${@:2}" | tr -d '\r'
}

# time_at KEY PATTERN: the seconds in those rows that match.
time_at() { sampled "$1" "${@:3}" | grep -E "$2" | awk -F, '{ sum += $NF } END { print sum + 0 }'; }

# Samples can show that a wrapper is not thin, so there are none.
check_callers() {
    MPIPROF_SAMPLE=0 launch 1 "$PYTHON" "$SCRIPTS/callers.py"
    python3 "$SCRIPTS/check_callers.py" callers.py.1.*.mpiprof.xml
}

# A loaded machine adds to a line's time, but takes none away.
check_samples() {
    MPIPROF_SAMPLE=250 launch 1 "$PYTHON" "$SCRIPTS/work.py" 0.2
    sampled path
    assert_between "$(time_at site "$(line_in work.py 'total += sum')")" 0.1 1000
    assert_between "$(time_at site "^aside \($(line_in work.py sorted)")" 0.1 1000
    assert_between "$(time_at site "^nap \($(line_in work.py time.sleep)" --where activity=blocked)" \
        0.1 1000
    assert_between "$(time_at site '^first \(short.py:3')" 0.04 1000
    assert_between "$(time_at site '^second \(short.py:3')" 0.04 1000
}

# check_host PROGRAM LIBRARY: host.c, with the interpreter in the library, or else in itself.
check_host() {
    launch 1 "$1" "$2" 'import ctypes, time
def plugin():
    ctypes.CDLL(None).host_exchange()
    sum(range(5000000))
plugin()'
    assert_value 2 "$(profile)" calls function=MPI_Barrier \
        'path=main;run_plugin;<module>;plugin;host_exchange'
    assert_between "$(time_at site '^plugin \(<string>:4')" 0.01 1000
}

check_regions() {
    launch 1 "$PYTHON" -c 'import mpiprof, tinympi
assert type(mpiprof.begin) is type(len)
for name in "plain", "气压", "lone \udcff":
    with mpiprof.region(name):
        mpiprof.begin(name="inner")
        tinympi.barrier()
        mpiprof.end("inner")
for wrong in (), (1,), ("a", "b"):
    try:
        mpiprof.begin(*wrong)
        raise SystemExit(1)
    except (TypeError, AttributeError):
        pass
tinympi.finish()'
    for region in plain 气压 'lone \udcff'; do
        assert_contains "$(mpiprof table "$(profile)" --by region --columns calls --format csv)" \
            "$region/inner,1"
    done
}
