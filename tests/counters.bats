#!/usr/bin/env bats
# MPIPROF_COUNTERS, with software events and an imitated processor. tests/unit/test_counters.c has
# the arithmetic, and ipm.bats the counters of IPM's logs.

load helpers

setup_file() {
    MPIPROF_COUNTERS=page-faults "$MPIPROF" doctor | grep -q '^ok *counters' ||
        skip "the kernel refuses perf_event_open"
    cd "$BATS_FILE_TMPDIR" || return
    MPIPROF_COUNTERS=page-faults,task-clock,no-such,PAPI_FP_OPS MPIPROF_OUTPUT=faults.xml \
        launch 2 "$(program "$TESTS/programs/hardware/faults.c")" 2>faults.log
    FAULTS=$BATS_FILE_TMPDIR/faults.xml
    export FAULTS
}

# count PROFILE COLUMN KEYS [KEY=VALUE...]: the first row's figure.
count() {
    local pair filters=()
    for pair in "${@:4}"; do filters+=(--where "$pair"); done
    "$MPIPROF" table "$1" --of counters --by "$3" "${filters[@]}" --columns "$2" --format csv |
        awk -F, 'NR == 2 { print $NF }'
}

# The program's own first touches of code and stacks add a few faults.
assert_faults() { assert_between "$(count "$FAULTS" "$2" rank,region "rank=$3" "region=$4")" "$1" $(($1 + 150)); }

# Without the sampler, whose own faults could fall between the readings of two groups.
on_mock_processor() {
    LD_PRELOAD=$(program "$TESTS/programs/hardware/mock_counters.c") MPIPROF_COUNTERS=$1 \
        MPIPROF_SAMPLE=0 MPIPROF_OUTPUT=mock.xml launch "$2" "$(program "$TESTS/programs/hardware/faults.c")" "${@:3}"
}

@test "counts go to their rank and region, from all threads, apart from MPI and pauses" {
    assert_faults 1000 page-faults 0 serial
    assert_faults 2000 page-faults 1 serial
    assert_faults 2000 page-faults 1 step
    assert_faults 4000 page-faults 0 worker
    assert_faults 3000 page-faults 0 short
    assert_faults 0 page-faults 0 packing
    assert_faults 2000 page-faults_mpi 0 packing
    assert_faults 1000 page-faults 0 queries
    assert_faults 0 page-faults_mpi 0 queries
    # No thread makes 300,000 calls in less than 2 ns each.
    assert_between "$(count "$FAULTS" task-clock_mpi rank,region rank=0 region=queries)" 6e5 1e10
    assert_equal "$(count "$FAULTS" page-faults_counted_percent rank)" 100.000
    local inclusive
    inclusive=$(mpiprof regions "$FAULTS" --format json | grep '"region": "step"' |
        grep -o '"page-faults": [0-9]*')
    assert_between "${inclusive#* }" 21000 22000
}

@test "one line of the job says which events are left out, and why" {
    run grep '^mpiprof: ' "$BATS_FILE_TMPDIR/faults.log"
    assert_equal "${#lines[@]}" 1
    assert_contains "$output" "goes on without no-such (not one of perf's generic names"
    assert_contains "$output" "PAPI_FP_OPS (no one event stands for this PAPI preset"
    grep -Eq '^page-faults +4[0-9]{3} +2[34][0-9]{3} ' "$BATS_FILE_TMPDIR/faults.log"

    run env MOCK_ERRNO=1 MPIPROF_COUNTERS=cycles,page-faults \
        LD_PRELOAD="$(program "$TESTS/programs/hardware/mock_counters.c")" "$MPIPROF" doctor
    [[ $output =~ note\ +counters\ +without\ cycles.*(forbids|paranoid) ]]
}

@test "the tool's views have the counters, and refuse what is not one" {
    assert_contains "$(mpiprof report "$FAULTS" --full)" "Regions: counters outside MPI"
    assert_contains "$(mpiprof report "$FAULTS" --format json)" '{"counter": "task-clock", "unit": "ns"'
    mpiprof diff "$FAULTS" "$FAULTS" | grep -Eq '^ *none +(1[12][0-9]{3}) +\1 +page-faults +outside MPI'
    run mpiprof table "$FAULTS" --of counters --by rank --sort page-faults --top 1 --format csv
    assert_equal "${#lines[@]} ${lines[1]%%,*}" "2 1"
    run -2 mpiprof table "$FAULTS" --of counters --columns cycles
    run -2 mpiprof table "$FAULTS" --of counters --by site

    mpiprof export "$FAULTS" --format ipm -o log.xml
    assert_equal "$(count log.xml page-faults rank rank=1)" $(($(count "$FAULTS" page-faults rank rank=1) +
        $(count "$FAULTS" page-faults_mpi rank rank=1)))
}

@test "events that take turns are scaled and labelled, and give instructions per cycle" {
    run on_mock_processor cycles,branches,PAPI_TOT_INS,cache-misses 1
    assert_contains "$output" "without cache-misses (this processor has no such event"
    [[ $output =~ instructions\ per\ cycle\ +~2.50\ +~2.50 ]]
    assert_contains "$output" "was multiplexed"
    assert_between "$(count mock.xml cycles region region=worker)" 39900 41500
    assert_between "$(count mock.xml ipc region region=worker)" 2.49 2.51
    assert_between "$(count mock.xml cycles_counted_percent rank)" 49 51
}

@test "a job that aborts keeps its counts" {
    run on_mock_processor cycles,instructions 1 abort
    assert_between "$(count mock.xml.partial cycles rank)" 110000 115000
    assert_equal "$(count mock.xml.partial cycles_counted_percent rank)" 100.000
}

@test "the counters leave the program its descriptors, and a child none of theirs" {
    ulimit -n 256
    run env MPIPROF_COUNTERS=page-faults,minor-faults,task-clock \
        LD_PRELOAD="$PRELOAD" timeout 120 "${MPIEXEC[@]}" -n 1 \
        "$(program "$TESTS/programs/hardware/faults.c")" descriptors </dev/null 3>&-
    assert_contains "$output" "events in a child: 0"
    assert_contains "$output" "events of 100 threads: 64"
    assert_contains "$output" "lack some threads"
    assert_contains "$output" "read from the program's file: 0"
    assert_contains "$output" "The program closed descriptors"
}
