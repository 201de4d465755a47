#!/usr/bin/env bats
# The HTML report in headless Chromium. Run it with `make test-browser`.

load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export MPIPROF_SAMPLE=200
    MPIPROF_OUTPUT=ectrans.xml launch 4 ectrans-benchmark-dp -t 79 -n 10 -l 10 -f 2 --vordiv --norms
    MPIPROF_OUTPUT=lammps.xml launch 4 lmp -log none -in "$TESTS/apps/argon.lammps"
}

check() { limited node "$BATS_TEST_DIRNAME/checks.js" "$@"; }

@test "every view of ectrans opens, with no console message or request" {
    check views "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "every view of LAMMPS opens, with no console message or request" {
    check views "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "the figures for ectrans are the table's, also at a chosen site" {
    check figures "$BATS_FILE_TMPDIR/ectrans.xml"
    check regions "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "the figures for LAMMPS are the table's, also at a chosen site" {
    check figures "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "the routines of LAMMPS and ectrans are the table's, and the flame graph is the tree" {
    check routines "$BATS_FILE_TMPDIR/lammps.xml"
    check routines "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "a routine that makes ranks wait is shown with its lines, ranks, callers and next call" {
    launch 2 "$(program culprits)" barrier steps=40 dynamics=30 chemistry=0 extra=60 late=1
    check culprit "$(profile)"
}

@test "a profile without samples has the graph of its MPI calls, and says that it has no routines" {
    check unsampled "$TESTS/profiles/version-1.xml"
}

@test "the keyboard reaches views, charts and tables" {
    check keyboard "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "a partial run shows where its ranks were" {
    run launch 2 "$(program model)" steps=1 abort=1
    check partial ./*.partial
}

@test "markup in a name stays text" {
    MPIPROF_PCONTROL=ipm launch 2 "$(program model)" steps=1 \
        $'region=</script><img src=x onerror="alert(1)">\e\xff'
    check names "$(profile)"
}

@test "an IPM log shows what it lacks as absent" {
    check ipm "$TESTS/data/nested.ipm.xml"
}

@test "10,000 ranks fit in 10 MB, and the matrix zooms to single ranks" {
    "$PREFIX/bench/scale" "$MPIPROF" large.xml 10000
    check large large.xml
}
