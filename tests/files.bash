# What the tests of input and output share. They run the programs in tests/programs/files.
# shellcheck shell=bash

load "$TESTS/samples"

file_program() {
    local sources=("$TESTS/programs/files/$1".[cf]*)
    program "${sources[0]}" "${@:2}"
}

# run_files RANKS PROGRAM ARGUMENT...: leaves its own timings in timers.txt, and the banner in job.log.
run_files() {
    local binary=$2
    [[ $binary == /* ]] || binary=$(file_program "$2") || return
    rm -f ./*.mpiprof.xml
    launch "$1" "$binary" "${@:3}" >timers.txt 2>job.log
}

# slow_fifo NAME LINES SECONDS: once it is opened, it gives a line after each such pause.
slow_fifo() {
    mkfifo "$1"
    # Starting a process for each pause would take longer than the pause on a busy machine.
    # shellcheck disable=SC2016
    limited bash -c 'exec 4<> <(:) >"$0"
        for ((i = 0; i < $1; i++)); do read -rt "$2" -u 4; echo 1.5; done' "$@" >/dev/null 2>&1 &
}

# assert_time_on FILE ROUTINE PERCENT [KEY=VALUE...]: as the routine timed itself.
assert_time_on() {
    assert_near "$(sampled time_s "file=$1" "own_routine=$2" "${@:4}")" "$(timed "$2")" "$3" ||
        fail "for $2: $(mpiprof table "$(profile)" --of compute --by own_routine,file,operation)"
}

# reported EXPRESSION: its value in Python, with the JSON report as `report`.
reported() {
    mpiprof report "$(profile)" --format json |
        python3 -c "import json, sys; report = json.load(sys.stdin); print($1)"
}

# finding KIND EXPRESSION: the same, with the first finding of that kind as `it`.
finding() { reported "[$2 for it in report['findings'] if it['kind'] == '$1'][0]"; }

sampled_files() {
    mpiprof table "$(profile)" --of compute --by file --where activity=io --columns samples \
        --format csv | sed '1d; s/,[^,]*$//; s|.*/||' | LC_ALL=C sort
}
