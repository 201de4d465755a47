#!/usr/bin/env bats
# OpenMP's shares with real work, at the usual rate. These need two idle cores.

load ../helpers
load ../samples
load ../openmp

export MPIPROF_SAMPLE=100 OMPI_MCA_hwloc_base_binding_policy=none

# shellcheck disable=SC2034
BATS_TEST_RETRIES=1

@test "serial and uneven shares are within 3 points, for each runtime and wait policy" {
    for runtime in gnu llvm; do
        for policy in active passive default; do
            team 1 2 $runtime $policy all_losses 40 25
            assert_team_shares 3
            assert_contains "$(finding serial_code text)" "in radiation"
            assert_contains "$(finding uneven_loop text)" "in chemistry"
        done
    done
}

@test "so they are where threads fall asleep in each step of about a kernel's tick" {
    for milliseconds in 1 1.4; do
        team 1 2 llvm passive all_losses 4000 $milliseconds
        assert_team_shares 3
    done
}

@test "the gains are what the mended programs save" {
    team 1 2 gnu default even 20 30
    even=$(reported "run_s['max']")
    assert_equal "$(reported "len(findings)")" 0
    team 1 2 gnu default partly_serial 20 40
    assert_near "$(finding serial_code gain_s)" "$(reported "run_s['max'] - $even")" 15
    team 1 2 gnu default only_a_worker 20 60
    assert_near "$(finding uneven_loop gain_s)" "$(reported "run_s['max'] - $even")" 15
}

@test "critical sections, single, tasks and reading the clock are within 3 points" {
    for runtime in gnu llvm; do
        for scenario in critical single tasks spins_on_the_clock; do
            team 1 2 $runtime default $scenario 20 40
            assert_team_shares 3
        done
    done
}

@test "nested regions and teams that change in size are within 3 points" {
    for runtime in gnu llvm; do
        for scenario in nested changing; do
            team 1 4 $runtime passive $scenario 20 50 sleep
            assert_equal "$(reported "openmp['max_threads']")" 4
            assert_team_shares 3
        done
    done
}

@test "a runtime that is linked into the program is known by its functions" {
    team 1 2 static default all_losses 40 25
    assert_team_shares 3
    assert_contains "$(finding uneven_loop text)" "in chemistry"
}

@test "threads that are idle while their rank is in MPI are MPI's loss alone" {
    for scenario in waits_in_mpi master_waits_in_mpi; do
        team 2 2 gnu passive $scenario 20 40 sleep
        assert_near "$(reported "openmp['hybrid_percent']")" 75 3 100
        assert_between "$(reported "openmp['openmp_percent']")" 97 100
    done
}

@test "Fortran routines are named, though they end in a jump into the runtime" {
    OMP_NUM_THREADS=3 launch 1 "$(program openmp_model)"
    mpiprof report "$(profile)" --format json >report.json
    assert_contains "$(finding serial_code code)" "'routine': 'physics::radiation'"
    assert_contains "$(finding uneven_loop code)" "'routine': 'physics::chemistry'"
}

@test "a C++ library may bring the runtime with it, after MPI has started" {
    launch 1 "$(program openmp_plugin -ldl)" "$(program openmp_plugin -DPLUGIN -fopenmp -shared -fPIC)"
    mpiprof report "$(profile)" --format json >report.json
    assert_contains "$(finding uneven_loop text)" "ocean::mix<3>"
    assert_near "$(reported "openmp['hybrid_percent']")" 44.4 3 100
    assert_between "$(sampled time_s thread=2 'path=main;*mix*')" 0.15 2
}
