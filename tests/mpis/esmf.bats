#!/usr/bin/env bats
# ESMF's own regridding program, whose MPI calls nearly all pass through ESMF's VM layer.

load ../helpers
load ../regions

# grid NAME DEGREES: a global grid of that spacing, in NAME.nc.
grid() {
    "$TEST_MPI/bin/ncgen" -o "$1.nc" <<CDL
netcdf grid {
dimensions: lat = $((160 / $2 + 1)); lon = $((360 / $2));
variables: double lat(lat); lat:units = "degrees_north"; double lon(lon); lon:units = "degrees_east";
data: lat = $(seq -s, -80 "$2" 80); lon = $(seq -s, 0 "$2" 359);
}
CDL
}

@test "ESMF_RegridWeightGen: the same weights, and sites past the VM layer" {
    grid coarse 5
    grid fine 2
    regrid=("$TEST_MPI/bin/ESMF_RegridWeightGen" -s coarse.nc -d fine.nc -w weights.nc)
    launch_bare 2 "${regrid[@]}"
    mv weights.nc bare.nc
    MPIPROF_CHECK_PATHS=1 run -0 launch 2 "${regrid[@]}"
    assert_paths_checked "$output" 2
    cmp bare.nc weights.nc

    traffic=(--where kind=send --where kind=post --where kind=collective --format csv)
    assert_contains "$(mpiprof table "$(profile)" --by path "${traffic[@]}")" ESMCI::VMK::
    run -0 mpiprof table "$(profile)" --by site "${traffic[@]}"
    assert_contains "$output" esmf_regridweightgenmod::
    for layer in ESMCI::VM c_esmc_vm esmf_vmmod; do
        assert_lacks "$output" "$layer"
    done
}

@test "phases and trace regions are regions, whether or not ESMF makes its own profile" {
    coupled=$(program "$BATS_TEST_DIRNAME/coupled.f90" -I"$TEST_MPI/mod" -lesmf_fullylinked)
    for own_profile in OFF ON; do
        rm -f ./*.xml
        ESMF_RUNTIME_PROFILE=$own_profile ESMF_RUNTIME_PROFILE_OUTPUT=SUMMARY launch 2 "$coupled"
        region_rows region,entries,misnested | grep -o '\[ATM.*' | diff - <(
            printf '[ATM] %s|0\n' 'Init 1/halo|2' 'Init 1|2' 'Run 1/halo|6' 'Run 1|6')
        assert_value 6 "$(profile)" calls 'region=*Run 1/halo' function=MPI_Barrier
    done
    grep -E '\[ATM\] Run 1 +2 +2 +3 ' ESMF_Profile.summary
}
