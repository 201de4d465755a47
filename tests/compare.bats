#!/usr/bin/env bats
# `mpiprof diff` and `mpiprof scaling` on real jobs. tests/unit/test_compare.c has simulated ones.

load helpers

# record NAME RANKS PROGRAM [ARGUMENT...]
record() { MPIPROF_OUTPUT=$BATS_FILE_TMPDIR/$1.xml launch "${@:2}" >/dev/null 2>&1; }

setup_file() {
    export MPIPROF_PCONTROL=ipm MPIPROF_SAMPLE=0
    local work=(steps=2 dynamics=200 serial=100)
    record base 2 "$(program model)" "${work[@]}"
    record single 1 "$(program model)" "${work[@]}"
    # Another build, with every line moved.
    printf '\n\n\n' | cat - "$TESTS/programs/model.c" >"$BATS_FILE_TMPDIR/model.c"
    "$MPICC" -O1 -g "$BATS_FILE_TMPDIR/model.c" -o "$BATS_FILE_TMPDIR/model"
    record slower 2 "$BATS_FILE_TMPDIR/model" "${work[@]}" extra=300
    MPIPROF_SAMPLE=1000
    record light 1 "$(program forces)" 5 5
}

setup() {
    enter_workdir
    cp "$BATS_FILE_TMPDIR"/*.xml .
}

# The first row under a heading.
first_row() { grep -A2 "^$1" <<<"$output" | tail -n 1; }

# The output without its line breaks.
said() { tr -s ' \n' ' ' <<<"$output"; }

# The names of the routines whose change is of weight.
changed_routines() {
    mpiprof diff "$@" --format csv 2>/dev/null | awk -F, '$1 == "routine" && $3 { print $2 }' | xargs
}

# forces NAME RANKS PROGRAM PAIRS OUTPUT
forces() { MPIPROF_OUTPUT=$1.xml launch "${@:2}" >/dev/null 2>&1; }

@test "without samples, diff puts a regression's site first, across a rebuild" {
    run -0 mpiprof diff base.xml slower.xml
    assert_contains "$(first_row Sites)" "MPI_Allreduce in chemistry (model.c:"
    assert_contains "$(first_row Regions)" step/chemistry
    assert_contains "$output" "on the slowest rank (1)"
    assert_contains "$(said)" 'A had "... dynamics=200 serial=100", and B had "... dynamics=200 serial=100 extra=300"'
    assert_lacks "$output" "calls per rank"
    assert_lacks "$output" "Changed traffic"
    assert_lacks "$output" "different programs"
    assert_between "$(mpiprof diff base.xml slower.xml --format csv | sed -n 2p | cut -d, -f4)" 0.4 0.9
}

@test "diff finds nothing of weight between two runs of one program" {
    # Recorded runs, since a busy machine really does delay one. They are 2 x 0.3 s of model.c.
    run -0 mpiprof diff "$TESTS"/profiles/twin-{a,b}.xml
    assert_contains "$output" "No change of weight"
    run -0 mpiprof diff "$TESTS"/profiles/twin-{a,b}.xml --all
    grep -Eq '^ +[-+][0-9.]+ [mu]s .*MPI_Allreduce in chemistry' <<<"$output"
}

@test "--threshold sets the exit status, and a run that died does not pass" {
    run -3 mpiprof diff base.xml slower.xml --threshold 20
    assert_contains "$output" "past the threshold of 20%"
    run -0 mpiprof diff base.xml slower.xml --threshold 1000
    run -0 mpiprof diff slower.xml base.xml --threshold 0
    MPIPROF_OUTPUT=died.xml run launch 2 "$(program model)" abort=1
    run -1 mpiprof diff base.xml died.xml --threshold 20
    assert_contains "$output" "is a partial profile"
}

@test "without samples, scaling orders the runs, and names the serial part's site" {
    run -0 mpiprof scaling base.xml single.xml --as-measured
    assert_between "$(awk '/base.xml$/ { print $5 }' <<<"$output")" 1.1 1.9 # ideally 1.5
    assert_contains "$(first_row Sites)" "MPI_Allreduce in chemistry"
    assert_contains "$(first_row Regions)" step/chemistry
    run -1 mpiprof scaling base.xml slower.xml
    assert_contains "$output" "every run has 2 ranks"
}

@test "diff names the routine that grew, across a rebuild, and not the call that follows it" {
    depends_on_timing
    forces heavy 1 "$(program forces -O1 -g0)" 25 5
    run -0 mpiprof diff light.xml heavy.xml
    assert_contains "$(first_row 'Routines, sampled')" " pair_forces"
    assert_lacks "$output" MPI_Irecv
}

@test "scaling names the routine that does not scale" {
    depends_on_timing
    forces two 2 "$(program forces)" 5 20
    forces one 1 "$(program forces)" 5 20
    run -0 mpiprof scaling one.xml two.xml
    assert_contains "$(first_row 'Routines that stop scaling (sampled)')" " write_output"
}

@test "stripped routines match by address within one build, and only there" {
    depends_on_timing
    strip -o stripped "$(program forces)"
    strip -o rebuilt "$(program forces -O1)"
    forces before 1 ./stripped 5 5
    forces after 1 ./stripped 25 5
    forces other 1 ./rebuilt 25 5
    local start
    start=$(nm "$(program forces)" | awk '$3 == "pair_forces" { sub(/^0*/, "", $1); print $1 }')
    [[ $(changed_routines before.xml after.xml) == "stripped+0x$start"* ]]
    assert_equal "$(changed_routines before.xml other.xml)" "stripped (unnamed code)"
    # The same build with its names lends them.
    [[ $(changed_routines light.xml after.xml) == pair_forces* ]]
    assert_equal "$(changed_routines light.xml other.xml)" "forces (unnamed code)"
}

@test "diff and scaling say when the programs differ, or only one run has samples" {
    run -0 mpiprof diff base.xml light.xml
    assert_contains "$(said)" "different programs: A ran model, and B ran forces. They call MPI from"
    assert_contains "$(said)" "Routines are not compared, as A has no samples."
    run -0 mpiprof diff base.xml light.xml --format csv
    assert_contains "$output" "mpiprof: These are different programs"
    run -0 mpiprof scaling base.xml light.xml
    assert_contains "$(said)" "the run on 1 rank ran forces, and the run on 2 ranks ran model"
    cp "$(program forces)" model
    forces namesake 1 ./model 1 1
    run -0 mpiprof diff base.xml namesake.xml
    assert_contains "$(said)" "may be different programs, though A and B both ran model"
}

@test "a gain is not shown as a loss because the faster run shared its core" {
    depends_on_timing
    local core rivals=()
    core=$(taskset -cp $$ | sed 's/.*[^0-9]//')
    # Beside its rivals the rank may get only ten samples, so the gain must be large to be clear.
    forces own 1 "$(program forces)" 40 0
    for _ in 1 2 3 4; do
        limited taskset -c "$core" sh -c 'while [ ! -e finished ]; do :; done' &
        rivals+=($!)
    done
    forces shared 1 taskset -c "$core" "$(program forces)" 10 0 || true
    touch finished
    wait "${rivals[@]}"
    run -0 mpiprof diff own.xml shared.xml
    assert_contains "$(said)" "Ranks shared cores, and queued for them for "
    assert_between "$(awk '/^run time/ { print $NF + 0 }' <<<"$output")" -85 -60
    [[ $(first_row Routines) =~ ^\ *-.*pair_forces ]] || fail "$output"
    run mpiprof diff own.xml shared.xml --threshold 10
    ((status != 3)) || fail "$output"
}
