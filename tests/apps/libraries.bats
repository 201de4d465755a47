#!/usr/bin/env bats
# The MPI calls of I/O and solver libraries have their sites in the program that called the library.

load ../helpers

# run_with PROGRAM PACKAGE [FLAG...]: builds it with no line information against that library, and profiles it.
run_with() {
    # shellcheck disable=SC2046
    launch 2 "$(program "$BATS_TEST_DIRNAME/$1.c" -g0 "${@:3}" $(pkg-config --cflags --libs "$2"))" >job.log 2>&1
}

# sites_of FUNCTIONS: the routines of their sites.
sites_of() {
    mpiprof table "$(profile)" --by site --where "function=$1" --columns calls --format csv |
        sed -n 's/ (.*//p' | sort -u | xargs
}

# assert_paths_have FUNCTIONS ROUTINE: the library's routine is still on their paths.
assert_paths_have() {
    assert_contains "$(mpiprof table "$(profile)" --by path --where "function=$1" --format csv)" "$2"
}

@test "netCDF over HDF5" {
    run_with write_netcdf netcdf-mpi -I"$(pkg-config --variable=prefix netcdf-mpi)/include"
    assert_equal "$(sites_of 'MPI_*')" "close_history main open_history write_record"
    assert_equal "$(sites_of MPI_File_open)" open_history
    assert_paths_have MPI_File_write_at_all "write_record;nc_put_vara_double;"
}

@test "PnetCDF" {
    run_with write_pnetcdf pnetcdf
    assert_equal "$(sites_of 'MPI_*')" "close_history main open_history write_record"
    assert_value 160000 "$(profile)" bytes_sent function=MPI_File_write_at_all
    assert_equal "$(sites_of MPI_File_write_at_all)" write_record
    assert_paths_have MPI_File_write_at_all "write_record;ncmpi_put_vara_double_all;"
}

@test "ScaLAPACK and BLACS" {
    run_with factorise scalapack-openmpi
    assert_equal "$(sites_of 'MPI_*')" "factorise main make_grid"
    assert_equal "$(sites_of MPI_Bcast)" factorise
    assert_paths_have MPI_Bcast "factorise;pdgetrf"
}
