#!/usr/bin/env bats
# Time on slow files, against the programs' own timers, and bytes against strace. It needs FUSE.

load ../helpers
load ../files

export MPIPROF_SAMPLE=100

# mount_slowly DATA_MS NAME_MS CLOSE_MS: shows the directory `store` as `slow`.
mount_slowly() {
    [[ -w /dev/fuse ]] || skip "FUSE is not allowed"
    mkdir slow
    "$(file_program slow_mount)" "$PWD/store" "$PWD/slow" "$@" 3>&-
}

setup() {
    enter_workdir
    mkdir store
}

teardown() { [[ ! -d slow ]] || fusermount3 -u -z slow; }

data_sets() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs netcdf hdf5-serial)
    file_program data_sets "${flags[@]}"
}

@test "plain reads of two slow files go to the right ones" {
    head -c 12M /dev/zero >store/met
    head -c 6M /dev/zero >store/emissions
    mount_slowly 20 0 0
    run_files 2 plain root_reads slow/met slow/emissions
    assert_time_on "$PWD/slow/met" read_met 10 operation=read
    assert_time_on "$PWD/slow/emissions" read_emissions 10 operation=read
    assert_equal "$(finding serial_io "it['file']")" "$PWD/slow/met"
}

@test "ranks that all read slowly are not called healthy, nor one of them serial" {
    slow_fifo part.0 10 0.1
    slow_fifo part.1 10 0.1
    run_files 2 plain all_read part.0 part.1
    assert_equal "$(reported "[it['kind'] for it in report['findings']]")" "['file_io']"
    assert_equal "$(finding file_io "it['file']")" "$PWD/part.*"
    assert_near "$(finding file_io "it['gain_s']")" "$(timed read_met)" 10
}

@test "Fortran's formatted and unformatted reads, from FIFOs" {
    slow_fifo table 20 0.05
    slow_fifo binary 10 0.1
    run_files 1 records slow table binary
    assert_time_on table read_table 10
    assert_time_on binary read_binary 10
}

@test "the same from a slow file system" {
    seq 500000 >store/table
    head -c 6M /dev/zero >store/binary
    mount_slowly 40 0 0
    run_files 1 records slow slow/table slow/binary
    assert_time_on slow/table read_table 10
    assert_time_on slow/binary read_binary 10
}

@test "netCDF, classic and compressed, and HDF5, from a slow file system" {
    launch_bare 1 "$(data_sets)" write store/classic.nc -1
    launch_bare 1 "$(data_sets)" write store/packed.nc4 1
    cp store/packed.nc4 store/unnamed
    mount_slowly 20 0 0
    run_files 1 "$(data_sets)" read slow/classic.nc
    assert_time_on slow/classic.nc read_ozone 10
    run_files 1 "$(data_sets)" read slow/packed.nc4
    assert_time_on slow/packed.nc4 read_ozone 10
    assert_between "$(sampled samples file=packed.nc4 operation=compression)" 1 1e9
    run_files 1 "$(data_sets)" read_hdf5 slow/unnamed
    assert_time_on slow/unnamed read_hdf5 10
}

# assert_own_files VERB ENDING [PERCENT]: the routines for wind and rain have their time on their own files.
assert_own_files() {
    local name
    for name in wind rain; do
        assert_between "$(sampled samples "own_routine=$1_$name")" 10 1e9
        assert_near "$(sampled samples "own_routine=$1_$name" "file=$PWD/store/$name.$2")" \
            "$(sampled samples "own_routine=$1_$name")" "${3:-10}"
    done
}

@test "of several open data sets, each has its own decompression, also through a link" {
    launch_bare 1 "$(data_sets)" write store/wind.nc4 1
    cp store/wind.nc4 store/rain.nc4
    ln -s store inputs
    run_files 1 "$(data_sets)" turns inputs/wind.nc4 "$PWD/store/rain.nc4"
    assert_own_files read nc4
    run_files 1 "$(data_sets)" turns_hdf5 inputs/wind.nc4 "$PWD/store/rain.nc4"
    assert_own_files fetch nc4
}

@test "Fortran units that are written by turns each have their own formatting" {
    ln -s store/wind.txt store/rain.txt .
    run_files 1 records turns
    assert_own_files write txt
    MPIPROF_SAMPLE=250 run_files 1 records brief
    assert_own_files put txt 25
}

@test "streams of C and C++ that are used by turns each have their own time, and work in memory none" {
    ln -s store/wind.txt store/rain.txt .
    MPIPROF_SAMPLE=250 run_files 1 stream_turns 1.5
    for verb in print scan load get insert extract line; do
        assert_own_files "$verb" txt 25
    done
    for routine in filter_lines filter_letters; do
        assert_between "$(sampled samples own_routine="$routine" file=wind.txt)" 100 1e9
        assert_equal "$(sampled samples own_routine="$routine" file=rain.txt)" 0
    done
    assert_near "$(sampled samples own_routine=write_string file=none)" \
        "$(sampled samples own_routine=write_string)" 30
    assert_equal "$(sampled samples own_routine=insert_string 'file=*.txt' operation=formatting)" 0
    assert_between "$(sampled samples own_routine=pack_message 'file=*.txt' operation=compression)" 0 1
}

# nc_open() closes the file once too, before it has a record of the data set.
@test "netCDF's slow close has its file" {
    launch_bare 1 "$(data_sets)" write store/classic.nc -1
    mount_slowly 0 0 700
    run_files 1 "$(data_sets)" read slow/classic.nc
    assert_near "$(sampled time_s file=classic.nc operation=metadata)" 0.7 15
}

@test "C++ streams and scanf have their file, also in assembly whose unwind tables are wrong" {
    MPIPROF_SAMPLE=250 run_files 1 streams 1.5
    assert_equal "$(sampled samples 'path=...*')" 0
    for routine in write_stream read_stream scan_text; do
        assert_time_on tiny.txt "$routine" 25
    done
}

@test "numpy's text files are formatting" {
    needs_mpi openmpi
    run_files 1 /usr/bin/python3 "$TESTS/programs/files/tables.py"
    assert_near "$(sampled time_s own_routine=copy_table operation=formatting)" "$(timed copy_table)" 25
}

@test "compression is told from writing" {
    run_files 1 "$(data_sets)" write history.nc4 6
    assert_time_on history.nc4 write_history 15 operation=compression
    assert_contains "$(finding file_io "it['text']")" compression
}

@test "slow look-ups of many names are one finding, with their pattern" {
    mount_slowly 0 5 0
    run_files 1 plain probes slow/HEMCO 300
    assert_time_on 'slow/HEMCO.\*' probe_inputs 10 operation=metadata
    assert_equal "$(finding slow_metadata "(it['code']['routine'], it['file'])")" \
        "('probe_inputs', '$PWD/slow/HEMCO.*')"
    assert_near "$(finding slow_metadata "it['gain_s']")" "$(timed probe_inputs)" 10
}

@test "a slow close after slow writes has their file" {
    mount_slowly 100 0 700
    run_files 1 plain restart slow/restart
    assert_time_on slow/restart make_file 10
    assert_near "$(sampled time_s file=restart operation=metadata)" 0.7 15
}

@test "page faults on a mapped file are reads of it" {
    head -c 1M /dev/zero >store/grid
    mount_slowly 5 0 0
    run_files 1 plain mapped slow/grid
    assert_time_on slow/grid touch_pages 10 operation=read
}

@test "standard output has a row" {
    run_files 1 plain prints 1
    assert_near "$(sampled time_s 'file=(standard output)' operation=write)" 0.6 70
}

@test "files of each rank fold across the ranks, in a profile and in snapshots" {
    MPIPROF_SAMPLE=1000 run_files 24 plain dated 1 2
    assert_equal "$(sampled_files | grep out)" 'out.*'
    rm ./*.xml
    for rank in {1000..1023}; do mkfifo "in.$rank"; done
    MPIPROF_SNAPSHOT=1 launch_background 24 "$(file_program plain)" all_read in.*
    all_hang() { mpiprof status ./*.partial 2>&1 | tr -s ' \n' ' ' | grep -q "0-23: .* on $PWD/in.\*,"; }
    eventually all_hang
    assert_equal "$(mpiprof table ./*.partial --of compute --by file --where 'file=*/in.*' \
        --columns ranks --format csv | sed '1d; s/\r//')" "$PWD/in.*,24"
    kill $!
    wait
}

@test "diff names the file that became slower, in another directory" {
    for run in a:0.02 b:0.1; do
        mkdir "${run%:*}"
        (cd "${run%:*}" && slow_fifo met 10 "${run#*:}" && slow_fifo emissions 10 0.03 &&
            run_files 1 plain root_reads met emissions)
    done
    run mpiprof diff a/*.xml b/*.xml --format csv
    assert_near "$(awk -F, '$1 == "file" && $3 == 1 && $2 == "met" { print $4 }' <<<"$output")" 0.8 15
    assert_lacks "$output" "file,emissions,1"
    assert_contains "$(mpiprof diff a/*.xml b/*.xml)" "Files, sampled"
}

# traced_bytes COMMAND...: what it reads and writes between its marks, without the profiler.
traced_bytes() {
    launch_bare 1 strace -o trace.txt -s 16 "$@" >/dev/null
    awk '/"run begins"/ { on = 1 } /"run ends"/ { on = 0 }
        on && $(NF - 1) == "=" && /^p?read(v|64)?\(/ { read += $NF }
        on && $(NF - 1) == "=" && /^p?write(v|64)?\(/ { written += $NF }
        END { print read + 0, written + 0 }' trace.txt
}

counted_bytes() { reported "report['bytes_read']['total'], report['bytes_written']['total']"; }

@test "bytes equal strace's sums, with and without samples, through snapshots" {
    local arguments
    for arguments in "write a.nc4 6" "read a.nc4" "write a.nc -1" "read a.nc"; do
        read -ra arguments <<<"$arguments"
        MPIPROF_SNAPSHOT=1 MPIPROF_SAMPLE=1000 run_files 1 "$(data_sets)" "${arguments[@]}"
        assert_equal "$(counted_bytes)" "$(traced_bytes "$(data_sets)" "${arguments[@]}")"
    done
    MPIPROF_SAMPLE=0 run_files 2 plain counted 0
    assert_equal "$(counted_bytes)" "3004200 4000180"
}

@test "messages over TCP get a note" {
    needs_mpi openmpi
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo run_files 2 plain counted 0
    assert_contains "$(cat job.log)" "over TCP"
}
