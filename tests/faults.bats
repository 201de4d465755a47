#!/usr/bin/env bats
# Where the profile goes, and faults of our own: one clear line, the banner, and an unharmed job.

load helpers

# assert_one_line PART: the job ended well, with a banner and this one message.
assert_one_line() {
    assert_equal "$status" 0
    assert_equal "$(grep -c '^mpiprof: ' <<<"$output")" 1 || fail "$output"
    assert_contains "$(grep '^mpiprof: ' <<<"$output")" "$1"
    assert_contains "$output" "In MPI"
}

# A directory in which a library's name leads to a file that cannot be loaded.
break_library() { mkdir ../broken && echo "not a library" >"../broken/$1" && realpath ../broken; }

@test "the profile appears where the job started, though the ranks have left" {
    launch 2 "$(program chdir)"
    assert_value 20 "$(profile)" calls function=MPI_Allreduce
}

@test "a default name has the job's id, and never overwrites another run's" {
    cp "$(program ends)" '../my model'
    for _ in 1 2; do PBS_JOBID=77.server launch 1 '../my model' normally; done
    assert_equal "$(LC_ALL=C; shopt -s dotglob; echo *)" "my_model.1.77-2.mpiprof.xml my_model.1.77.mpiprof.xml"
}

@test "MPIPROF_OUTPUT names a directory or a file" {
    MPIPROF_OUTPUT=results/ launch 1 "$(program ends)" normally
    MPIPROF_OUTPUT=results launch 1 "$(program ends)" normally
    MPIPROF_OUTPUT='results/a b.xml' launch 1 "$(program ends)" normally
    assert_equal "$(find results -mindepth 1 | wc -l)" 3
    assert_value 10 'results/a b.xml' calls function=MPI_Allreduce
}

@test "the profile keeps listed settings, and no other variables" {
    OMP_PLACES=cores API_TOKEN=hunter2 launch 1 "$(program ends)" normally
    grep -q OMP_PLACES "$(profile)"
    assert_lacks "$(cat "$(profile)")" hunter2
}

@test "secrets among the arguments reach neither the snapshots nor the banner, XML and HTML" {
    arguments=(--steps 5 --password=hunter2 --token hunter2 https://ann:hunter2@host/t.nc
        "$(printf '%03950d' 0)" "https://ann:$(printf 'hunter2%.0s' {1..50})@host")
    MPIPROF_SKIP=token=hunter2 launch_background 1 "$(program ends)" until-go "${arguments[@]}"
    eventually test -e ready
    cp -r ./*.partial snapshots
    touch go
    wait $!
    mpiprof html "$(profile)" -o page.html
    run -1 grep -r hunter2 .
    grep -rqF -- '--steps 5 --password=*** --token *** https://***@host/t.nc' snapshots
    grep -qF -- '--steps 5 --password=*** --token *** https://***@host/t.nc' "$(profile)"
}

@test "a decimal comma stays the program's own, and reaches neither the banner nor the XML" {
    printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' 'END LC_NUMERIC' >../source
    localedef -c -i ../source ../comma 2>/dev/null || [[ -s ../comma/LC_NUMERIC ]] ||
        skip "cannot make a locale"
    run -0 launch 1 env LC_ALL= LOCPATH="$PWD/.." LC_NUMERIC=comma "$(program ends)" print
    assert_contains "$output" "a half is 0,5"
    assert_equal "$(grep -v 'a half' <<<"$output")" "$(mpiprof report "$PWD/$(profile)")"
}

@test "the profile is there when MPI_Finalize returns on any rank, even in a library's destructor" {
    for plugin in "" "$(program slow_profile -DPLUGIN -shared -fPIC)"; do
        MPIPROF_OUTPUT=slow.xml launch 2 "$(program slow_profile)" ${plugin:+"$plugin"} >said 2>banner
        assert_equal "$(xargs <said)" "found found"
        assert_contains "$(<banner)" "In MPI"
        assert_value 2 slow.xml calls function=MPI_Barrier
        rm slow.xml
        assert_equal "$(echo *)" "banner said"
    done
}

@test "an unwritable output directory: the profile goes to the start directory" {
    MPIPROF_OUTPUT=/proc/none/out.xml run launch 2 "$(program ends)" normally
    assert_one_line "cannot write in /proc/none"
    assert_value 20 "$(profile)" calls function=MPI_Allreduce
}

@test "an output directory that is removed during the run" {
    mkdir results
    MPIPROF_OUTPUT=results launch_background 2 "$(program ends)" until-go
    eventually test -e ready
    rm -r results
    touch go
    wait $!
    run cat job.log
    assert_one_line results
    assert_value 20 "$(profile)" calls function=MPI_Allreduce
}

@test "a full disk" {
    unshare --mount true 2>/dev/null || skip "cannot mount a small file system"
    mkdir full
    # shellcheck disable=SC2016
    MPIPROF_OUTPUT=full run limited unshare --mount sh -c \
        'mount -t tmpfs -o size=4k none full && head -c 4096 /dev/zero >full/ballast && exec "$@"' \
        sh env LD_PRELOAD="$PRELOAD" "${MPIEXEC[@]}" -n 2 "$(program ends)" normally
    assert_one_line "no space left"
}

@test "if the XML cannot be written, the snapshots stay and hold the whole run" {
    MPIPROF_OUTPUT=out.xml launch_background 2 "$(program ends)" until-go
    eventually test -e ready
    mkdir out.xml
    touch go
    wait $!
    grep -q "mpiprof merge $PWD/out.xml.partial" job.log
    mpiprof merge out.xml.partial -o saved.xml
    assert_value 2 saved.xml calls function=MPI_Finalize
}

@test "the manual lists each setting that the help does" {
    assert_equal "$(grep -o '^| .MPIPROF_[A-Z_]*' "$ROOT/docs/settings.md" | cut -c4- | sort -u | xargs)" \
        "$(mpiprof --help | grep -o 'MPIPROF_[A-Z_]\+' | sort -u | xargs)"
}

@test "a limit on file size that leaves no room for shared tables" {
    # shellcheck disable=SC2016
    run -0 launch 2 bash -c 'ulimit -f 50000; exec "$0" normally' "$(program ends)"
    assert_value 20 "$(profile)" calls function=MPI_Allreduce
    assert_equal "$(ls -A)" "$(profile)"
}

@test "tables that would not fit under a limit on address space take only what they use" {
    # shellcheck disable=SC2016
    MPIPROF_MEMORY=2048 run -0 launch 1 bash -c 'ulimit -v 2000000; exec "$0" normally' \
        "$(program ends)"
    assert_value 10 "$(profile)" calls function=MPI_Allreduce
}

@test "libunwind is missing" {
    ldd "$(program ends)" | grep -q libunwind && skip "this MPI needs libunwind itself"
    run launch 2 env LD_LIBRARY_PATH="$(break_library libunwind.so.8)" "$(program ends)" normally
    assert_one_line libunwind
    assert_value 20 "$(profile)" calls function=MPI_Allreduce site=main
}

@test "libdw is missing" {
    run -0 launch 2 env LD_LIBRARY_PATH="$(break_library libdw.so.1)" "$(program ends)" normally
    assert_contains "$output" libdw
    assert_value 20 "$(profile)" calls function=MPI_Allreduce 'site=ends+0x*'
}

@test "a mistyped setting, or a bad value" {
    MPIPROF_OUPTUT=x run launch 2 "$(program ends)" normally
    assert_one_line "MPIPROF_OUPTUT is not a setting"
    MPIPROF_MEMORY=lots run launch 2 "$(program ends)" normally
    assert_one_line "MPIPROF_MEMORY must be a whole number"
}

@test "a closed log does not kill the job" {
    # shellcheck disable=SC2016
    launch 1 bash -c 'exec 2> >(true); wait $!; exec "$0" normally' "$(program ends)"
    assert_value 10 "$(profile)" calls function=MPI_Allreduce
}

@test "ThreadSanitizer finds no more races in the program than it does without the profiler" {
    export TSAN_OPTIONS=suppressions=$TESTS/sanitizers/races.txt:report_mutex_bugs=0
    launch_bare 1 "$(program locked_counter)" || skip "ThreadSanitizer does not work here"
    run -0 launch 1 "$(program locked_counter)"
    assert_lacks "$output" "WARNING: ThreadSanitizer"
}
