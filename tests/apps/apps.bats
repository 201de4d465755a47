#!/usr/bin/env bats
# Debian's builds of real applications: the same results with the preload as without, the same
# counts as independent sources give, and the same call paths as libunwind finds.
# shellcheck disable=SC2154

load ../helpers

RANKS=4
# Open MPI's own count of each rank's messages, written to sent.RANK.prof.
MONITORING=(--mca pml "ob1,monitoring" --mca pml_monitoring_enable 2
    --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename sent)

# Runs a command profiled and with every call path checked, into profiled.log.
launch_checked() {
    MPIPROF_CHECK_PATHS=1 launch "$RANKS" "$@" >profiled.log 2>errors.log || fail "$(cat errors.log)"
    assert_paths_checked "$(cat errors.log)" "$RANKS"
}

# assert_same_lines PATTERN: the parts of the two logs that match are there, and are equal.
assert_same_lines() {
    grep -oE "$1" bare.log >bare.results
    grep -oE "$1" profiled.log | diff bare.results -
}

# Prints "rank,partner,messages,bytes" for what the functions that match were sent.
sent_by_pair() {
    mpiprof table "$(profile)" --by rank,partner --where "function=$1" \
        --columns messages_sent,bytes_sent --format csv | awk -F, 'NR > 1 && $3 > 0' | sort
}

assert_pairs_match_monitoring() {
    awk '$1 == "E" && $6 > 0 { print $2 "," $3 "," $6 "," $4 }' sent.*.prof | sort >monitored
    [ -s monitored ]
    sent_by_pair 'MPI_*[Ss]end*' | diff monitored -
}

@test "ectrans: same norms, Open MPI's counts for each pair, and sites outside fiat" {
    ectrans=(ectrans-benchmark-dp -t 79 -n 10 -l 10 -f 2 --vordiv --norms)
    launch_bare "$RANKS" "${MONITORING[@]}" "${ectrans[@]}" >bare.log
    launch_checked "${ectrans[@]}"
    assert_same_lines 'max err.*'
    assert_pairs_match_monitoring

    # Ranks 0 and 2 make up one communicator, whose only all-to-all traffic is the transposition.
    transposed=$(awk '/^D/ { wanted = /procs: 0,2$/ } wanted && /^A2A/ { print $3 }' sent.0.prof)
    assert_value "$transposed" "$(profile)" bytes_sent function=MPI_Alltoallv rank=0 partner=2

    run -0 mpiprof table "$(profile)" --by site --where kind=send --where kind=post --where kind=collective --format csv
    assert_contains "$output" trgtol
    assert_lacks "$output" mpl_
    assert_lacks "$output" libfiat
}

@test "LAMMPS: same trajectory, and Open MPI's counts for each pair" {
    lammps=(lmp -log none -in "$BATS_TEST_DIRNAME/argon.lammps")
    launch_bare "$RANKS" "${MONITORING[@]}" "${lammps[@]}" >bare.log
    launch_checked "${lammps[@]}"
    assert_same_lines '^ *[0-9]+( +-?[0-9]\.[0-9]{9,}| +1\.5){3} *$'
    assert_equal "$(wc -l <bare.results)" 5
    assert_pairs_match_monitoring
}

@test "LAMMPS: diff charges a thicker skin to the pair forces" {
    local skin
    for skin in 0.3 1.5; do
        MPIPROF_SAMPLE=250 MPIPROF_OUTPUT=$skin.xml launch 2 lmp -log none \
            -in "$BATS_TEST_DIRNAME/argon.lammps" -var skin $skin -var steps 800
    done
    run -0 mpiprof diff 0.3.xml 1.5.xml
    [[ $(grep -A2 '^Routines' <<<"$output" | tail -n 1) =~ ^\ *\+.*PairLJCut::compute$ ]] ||
        fail "$output"
    assert_lacks "$output" MPI_Irecv
}

@test "hpcc: same residuals, and its own checks pass" {
    cp "$BATS_TEST_DIRNAME/hpccinf.txt" .
    launch_bare "$RANKS" hpcc
    mv hpccoutf.txt bare.log
    launch_checked hpcc
    mv hpccoutf.txt profiled.log
    assert_same_lines '^(Success|HPL_RnormI|PTRANS_residual|MPIFFT_maxErr|MPIRandomAccess_Errors)=.*'
    grep -x Success=1 profiled.log
    assert_between "$(value "$(profile)" calls function=MPI_Testany)" 1000 1e12
}

@test "PETSc: same convergence, and the messages and bytes of -log_view on each rank" {
    # shellcheck disable=SC2046
    solve=("$(program "$BATS_TEST_DIRNAME/poisson.c" $(pkg-config --cflags --libs petsc))" -ksp_monitor)
    launch_bare "$RANKS" "${solve[@]}" -log_view :log_view.py:ascii_info_detail >bare.log
    launch_checked "${solve[@]}"
    assert_same_lines 'KSP Residual norm.*'

    # PETSc adds up what a rank sent and what it received. All of it is nonblocking here.
    mpiprof table "$(profile)" --by rank --where kind=post --sort rank --format csv \
        --columns messages_sent,messages_received,bytes_sent,bytes_received |
        awk -F, 'NR > 1 { print "LocalMessages[" $1 "] = " ($2 + $3) "."
            print "LocalMessageLens[" $1 "] = " ($4 + $5) "." }' >ours
    grep -E '^LocalMessage(Len)?s\[' log_view.py | diff - ours
}

@test "HDF5: the same file, with the field's bytes under the collective write" {
    # shellcheck disable=SC2046
    writer=$(program "$BATS_TEST_DIRNAME/write_field.c" $(pkg-config --cflags --libs hdf5-openmpi))
    launch_bare "$RANKS" "$writer"
    mv field.h5 bare.h5
    launch_checked "$writer"
    h5diff bare.h5 field.h5
    assert_value $((RANKS * 100000 * 8)) "$(profile)" bytes_sent function=MPI_File_write_at_all
}

@test "mpi4py: the same estimate, with pickled messages counted at both ends" {
    script=(/usr/bin/python3 "$BATS_TEST_DIRNAME/monte_carlo.py")
    launch_bare "$RANKS" "${MONITORING[@]}" "${script[@]}" >bare.log
    launch_checked "${script[@]}"
    assert_same_lines '^result.*'
    assert_pairs_match_monitoring
    assert_value "$(value "$(profile)" bytes_sent function=MPI_Send)" \
        "$(profile)" bytes_received function=MPI_Mrecv
}
