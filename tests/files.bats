#!/usr/bin/env bats
# Input and output, by file. These runs are short, and so their bounds are wide: tests/files/ has the
# long ones, with netCDF, HDF5 and a slow file system.

load helpers
load files

# A short run on a busy machine can have few samples.
depends_on_timing

@test "a rank that reads while another waits is told with its routine, file and gain" {
    slow_fifo met1.dat 4 0.1
    slow_fifo met2.dat 1 0.1
    run_files 2 plain root_reads met1.dat "$PWD/met2.dat"
    assert_time_on "$PWD/met1.dat" read_met 15
    assert_time_on met2.dat read_emissions 40
    assert_equal "$(sampled samples file=met1.dat own_routine=read_emissions)" 0
    assert_equal "$(finding serial_io "(it['ranks'], it['code']['routine'], it['file'])")" \
        "([0], 'read_met', '$PWD/met1.dat')"
    assert_near "$(finding serial_io "2 * it['gain_s']")" "$(timed read_met)" 25
    assert_contains "$(cat job.log)" "File (sampled)"
}

@test "input and output that never blocks has its file, whatever the name holds" {
    local name=$'a <b>&"\xff\n token=hunter2hunter2'
    run_files 1 plain cached "$name" 0.2
    assert_time_on 'a <b>*' reread 30 operation=read activity=io
    assert_between "$(sampled samples "file=$PWD/absent.rc" operation=metadata)" 5 1e9
    assert_time_on table.txt print_table 40 operation=formatting
    assert_equal "$(sampled samples own_routine=await_pipe operation=read)" 0
    assert_equal "$(finding formatted_io "it['file']")" "$PWD/table.txt"
    assert_equal "$(finding slow_metadata "it['code']['routine']")" look_for
    assert_contains "$(cat "$(profile)")" 'a &lt;b&gt;&amp;&quot;\xff\x0a token=***"'
}

@test "Fortran's formatting is told from its unformatted records, and from its arithmetic" {
    run_files 1 records cached 0.15
    assert_time_on field.txt write_text 40 operation=formatting
    assert_time_on counts.txt read_text 40 operation=formatting
    assert_time_on records.bin write_records 40
    assert_equal "$(sampled samples own_routine=write_records operation=formatting)" 0
    assert_between "$(sampled time_s own_routine=multiply activity=io)" 0 0.04
}

@test "bytes are those of the program's threads, outside pauses, to the byte" {
    run_files 2 plain counted 0.15
    assert_equal "$(mpiprof table "$(profile)" --by rank --format csv \
        --columns bytes_read,bytes_written | tr -d '\r' | xargs)" \
        "rank,bytes_read,bytes_written 0,1002100,2000090 1,2002100,2000090"
    assert_equal "$(reported "report['bytes_read']['total']")" 3004200
}

@test "dated files fold into patterns" {
    run_files 1 plain dated 200 0.4
    assert_equal "$(sampled_files | grep -e MERRA -e out | xargs)" \
        'MERRA2.*.A1.nc4 MERRA2.*.A3.nc4 out.0000'
}

@test "status names the file on which a rank hangs" {
    mkfifo restart.20190701
    MPIPROF_SNAPSHOT=1 launch_background 2 "$(file_program plain)" root_reads restart.20190701 none
    names_file() { mpiprof status ./*.partial 2>&1 | tr -s ' \n' ' ' | grep -qF "on $PWD/restart.20190701, in read_met"; }
    eventually names_file
    kill $!
    wait
}

@test "a profile of an earlier format shows its files as absent" {
    cp "$TESTS/profiles/version-2.xml" old.mpiprof.xml
    assert_equal "$(reported "report['files'], report['bytes_read']")" "None None"
    assert_contains "$(mpiprof table old.mpiprof.xml --of compute --by file)" "(absent)"
}
