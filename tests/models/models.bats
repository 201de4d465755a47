#!/usr/bin/env bats
# Model programs, each with a planted cause of lost time, a switch that fixes it, and a twin that lacks
# the cause: `make test-models`. The first finding must name the cause and foretell what the fix saves,
# and the twin must get none. It needs two idle cores.

load ../helpers

depends_on_timing

# model NAME [RANKS]: builds it with no line information. Its routines stay apart, as they would in
# the many files of a real model.
model() {
    COMMAND=("$(program "$(compgen -G "$BATS_TEST_DIRNAME/$1.[cf]*")" -g0 -lm -fno-inline-functions \
        -fno-inline-small-functions -fno-inline-functions-called-once)")
    RANKS=${2:-2}
}

# start LAUNCH VARIANT: two ranks each have a core, on which they spin. More only sleep and yield.
start() {
    local cores=(env)
    ((RANKS > 2)) || cores=("$BATS_TEST_DIRNAME/own-core" "$2")
    OMPI_MCA_mpi_yield_when_idle=$((RANKS > 2)) "$1" "$RANKS" "${cores[@]}" "${COMMAND[@]}" "$2"
}

# The time by the model's own clock, from its output.
own_time() { awk '/^seconds/ { print $2 } /^Loop time/ { print $4 }'; }

time_bare() { start launch_bare "$1" | own_time >>"$1.times"; }

least() { sort -g "$1" | head -n 1; }

# profile_of VARIANT: VARIANT.xml and VARIANT.log are those of its fastest run so far.
profile_of() {
    MPIPROF_OUTPUT=latest.xml start launch "$1" >latest.log 2>&1
    own_time <latest.log >>"$1.profiled"
    [[ $(least "$1.profiled") != $(own_time <latest.log) ]] || { mv latest.xml "$1.xml" && mv latest.log "$1.log"; }
    rm -f latest.xml
}

# measure FIX...: a disturbance only ever adds time, so the fastest of three runs counts. The
# variants take turns, so that a busy spell does not meet all the runs of one.
measure() {
    local variant
    for _ in 1 2 3; do
        profile_of planted
        for variant in planted "$@"; do time_bare "$variant"; done
    done
}

report_of() { mpiprof report "$1.xml" --format json; }

# judge FIX KIND [OPTION...]: see judge.py.
judge() {
    local figures saved
    saved=$(awk "BEGIN { print $(least planted.times) - $(least "$1.times") }")
    figures=$(report_of planted | "$BATS_TEST_DIRNAME/judge.py" "$saved" "${@:2}") ||
        fail "$figures; $(cat planted.log)" || return
    echo "# $figures" >&3
}

# What the findings claim, without their words.
claims() {
    report_of planted | python3 -c 'import json, sys
for each in json.load(sys.stdin)["findings"]:
    print(each["kind"], each["ranks"], each["code"], each["gain_s"])'
}

# check KIND [OPTION...]
check() {
    local skipped
    measure fixed "${OTHER_FIXES[@]}"
    judge fixed "$@"
    for skipped in 'comms::*,shift,global_sum,*_from,*_to,*CommBrick*' '*s*' '*'; do
        assert_equal "$(MPIPROF_SKIP=$skipped claims)" "$(claims)"
    done
    profile_of twin
    profile_of twin
    report_of twin | grep -q '"findings": *\[\]' || fail "the twin has findings: $(cat twin.log)"
}

@test "radiation on the day side" {
    model radiation
    check load_imbalance --code physics::shortwave --ranks 1
}

@test "a triangular truncation between two transposes" {
    model spectral
    check load_imbalance --code transforms::legendre --ranks 0
}

@test "ever more land on 8 ranks, and four barriers in the main program" {
    model land 8
    check load_imbalance --code canopy --ranks 6 7 --says "(MAIN after canopy)"
}

@test "two causes behind one global sum" {
    model two_causes
    OTHER_FIXES=(fixed_second)
    check load_imbalance --code chemistry::photolysis --ranks 0 --says chemistry::gas_phase
    judge fixed_second load_imbalance --finding 2 --code chemistry::sedimentation --ranks 1 \
        --says chemistry::aerosols
}

@test "a squall line that moves" {
    model storms
    check moving_imbalance --code moist::deep_convection
}

@test "sea ice behind a halo exchange" {
    model sea_ice
    check late_sender --code evp::ice_stress --ranks 0
}

@test "one uneven smoother on over a hundred paths" {
    model multigrid
    check late_sender --code smooth --ranks 1
    assert_equal "$(claims | wc -l)" 1
}

@test "convection that begins halfway, behind tail calls and a non-blocking sum" {
    COMMAND=("$(program "$BATS_TEST_DIRNAME/monsoon.c" -g0 -O3)")
    RANKS=2
    check load_imbalance --code convection --ranks 1 --says MPI_Iallreduce
}

@test "lakes in one member of an ensemble" {
    model ensemble 8
    check load_imbalance --code lakes --ranks 7
    assert_contains "$(report_of planted)" "between ranks 4-7"
    assert_equal "$(claims | wc -l)" 1
}

@test "history files from the root" {
    model history
    check serial_root --code output::to_pressure_levels --ranks 0
}

@test "an ocean with too few ranks" {
    model coupled 6
    check other_group --code components::ocean_step
}

@test "a solve that goes from rank to rank" {
    model sweep 4
    check dependency --code eliminate
}

@test "a reduction for each level" {
    model budgets
    check tiny_messages --says diagnostics::check_extremes
}

@test "a probe after each particle" {
    model particles
    check polling --says Plume::look_for_arrivals
    assert_equal "$(claims | wc -l)" 1
}

@test "a whole field for its rim" {
    model nesting
    check data_transfer --says update_nest
}

@test "icebergs that are never taken out" {
    model icebergs
    check slowdown --code ocean::drift
}

@test "two ranks bound to one core" {
    model shallow_water
    export CROWDED=planted
    check binding --says "bound to the same core"
}

@test "another process on one rank's core" {
    model shallow_water
    export RIVAL=planted
    check shared_cores --says "rank 1 for"
}

@test "LAMMPS with and without balance" {
    COMMAND=(lmp -log none -in "$BATS_TEST_DIRNAME/slab.lammps" -var variant)
    RANKS=2
    check load_imbalance --code LAMMPS_NS::PairLJCut::compute --ranks 0
}
