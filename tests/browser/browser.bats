#!/usr/bin/env bats
# The HTML report in the headless browser that TEST_BROWSER names. `make test-browser` runs it in each.

load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export MPIPROF_SAMPLE=200
    MPIPROF_OUTPUT=ectrans.xml launch 4 ectrans-benchmark-dp -t 79 -n 10 -l 10 -f 2 --vordiv --norms
    MPIPROF_OUTPUT=lammps.xml launch 4 lmp -log none -in "$TESTS/apps/argon.lammps"
    "$PREFIX/bench/scale" large.xml 10000 model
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

@test "the files are the table's, and one leads to its code" {
    launch 1 "$(program "$TESTS/programs/files/plain.c")" cached '<img src=x onerror=alert()>' 0.4
    check files "$(profile)"
}

@test "OpenMP's serial routines and parallel regions are listed, and lead to their routines" {
    OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive launch 1 "$(program openmp)" all_losses 10 25 sleep
    check team "$(profile)"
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
    sed s/MPI_Init/MPI_Finalize/ "$TESTS/data/nested.ipm.xml" >job.ipm.xml
    check ipm job.ipm.xml
}

@test "10,000 ranks fit in 10 MB, and the matrix zooms to single ranks" {
    check large "$BATS_FILE_TMPDIR/large.xml"
}

@test "the view, site and routine survive a reload, Back and a bookmark" {
    check address "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "the page works inside another page's frame" {
    check framed "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "at a chosen site, every card has its figures or says that it has not" {
    check filter "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "sorted or searched, regions stay under their parents" {
    check nesting "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "sums and means are told apart" {
    check bases "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "choosing a row keeps the rows shown, the focus and its place" {
    check more "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "zooming keeps the same ranks under the pointer" {
    check zoom "$BATS_FILE_TMPDIR/large.xml"
}

@test "one rank of 10,000 can be looked up" {
    check lookUp "$BATS_FILE_TMPDIR/large.xml"
}

@test "a search takes any spaces and words, and finds narrow frames" {
    check search "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "the cursor shows on any cell, and the focus is never covered" {
    check sight "$BATS_FILE_TMPDIR/ectrans.xml"
}

@test "pointing at a long name does not move the flame graph" {
    check longNames "$BATS_FILE_TMPDIR/lammps.xml"
}

@test "a run on two nodes has the table's figures, also by node" {
    needs_two_nodes
    launch_on_two_nodes 4 lmp -log none -in "$TESTS/apps/argon.lammps"
    check nodes "$(profile)"
    check figures "$(profile)"
    check views "$(profile)"
}
