# What the tests of OpenMP share. They run tests/programs/openmp.c, which times itself.
# shellcheck shell=bash

openmp_program() {
    case $1 in
    gnu) program openmp ;;
    llvm) OMPI_CC=clang MPICH_CC=clang program openmp -DBY_CLANG ;;
    static) program openmp -l:libgomp.a ;;
    esac
}

# team RANKS THREADS RUNTIME POLICY ARGUMENT...: leaves timers.txt and report.json.
team() {
    local binary policy=()
    binary=$(openmp_program "$3") || return
    [[ $4 == default ]] || policy=("OMP_WAIT_POLICY=$4")
    rm -f ./*.mpiprof.xml
    launch "$1" env "${policy[@]}" "OMP_NUM_THREADS=$2" "$binary" "${@:5}" >timers.txt 2>job.log
    mpiprof report "$(profile)" --format json >report.json
}

# reported EXPRESSION: in Python, of the members of report.json.
reported() {
    python3 -c 'import json, sys; print(eval(sys.argv[1], json.load(open("report.json"))))' "$1"
}

finding() { reported "next((each['$2'] for each in findings if each['kind'] == '$1'), None)"; }

# assert_team_shares POINTS: the useful and serial shares are as the program measured them.
assert_team_shares() {
    assert_near "$(reported "100 * openmp['useful_s'] / openmp['thread_s']")" "$(timed useful)" "$1" 100
    assert_near "$(reported "100 * openmp['serial_s'] / run_s['total']")" "$(timed serial)" "$1" 100
}
