#!/usr/bin/env bats
# The lines of Python scripts in paths. tests/python/ has the same for every version.

load helpers
load python

teardown() {
    [[ -z ${job:-} ]] || { kill -TERM "$job" && wait "$job"; } || true
}

needs_mpi4py() { [[ -z ${TEST_MPI:-} ]] || skip "mpi4py is built for the default MPI"; }

@test "calls have the frames and lines that Python itself gives" { check_callers; }

@test "samples of running and sleeping threads fall on their lines" {
    depends_on_timing
    check_samples
}

@test "a greenlet's path begins where it does" {
    launch 1 "$PYTHON" "$SCRIPTS/greenlets.py"
    run -0 mpiprof table "$(profile)" --by path --where function=MPI_Barrier --columns calls --format csv
    assert_equal "$(tr -d '\r"' <<<"$output")" $'path,calls\ntask;tinympi.barrier,200'
}

@test "marks are built-in functions, and take any name" { check_regions; }

@test "every view names the line of an mpi4py script that makes the others wait" {
    depends_on_timing
    needs_mpi4py
    MPIPROF_SAMPLE=250 launch 2 /usr/bin/python3 -W ignore -m mpi4py "$SCRIPTS/model.py" 2>banner
    assert_contains "$(profile)" model.py.2.
    local slow waits
    slow=$(line_in model.py 'pow(7') waits=$(line_in model.py 'allreduce(2.0')
    assert_contains "$(<banner)" "chemistry ($waits)"
    assert_contains "$(mpiprof report "$(profile)" --format json | grep late_sender)" "chemistry ($waits)"
    assert_value 2 "$(profile)" calls function=MPI_Finalize 'site=(Python itself)'
    assert_contains "$(mpiprof table "$(profile)" --by path --format csv)" $'\n"<module>;dynamics",'
    assert_contains "$(mpiprof tree "$(profile)")" $'  <module>\n'
    assert_contains "$(mpiprof export "$(profile)" --format folded)" '<module>;chemistry '
    assert_contains "$(mpiprof diff "$(profile)" "$(profile)" --format csv)" chemistry
    mpiprof html "$(profile)" -o page.html
    grep -q "$slow" page.html
    xmllint --noout --schema "$ROOT/docs/mpiprof.xsd" "$(profile)"
}

status_names_lines() {
    said=$(mpiprof status ./*.partial --all 2>&1 | tr -s ' \n' ' ')
    [[ $said == *"$(line_in model.py 'allreduce(2.0')"* && $said == *"$(line_in model.py 'pow(7')"* ]]
}

@test "status gives the lines at which a script hangs" {
    needs_mpi4py
    MPIPROF_SNAPSHOT=1 launch_background 2 /usr/bin/python3 "$SCRIPTS/model.py" hang
    job=$!
    eventually status_names_lines || fail "$said"
}

@test "an interpreter that is loaded late has its frames among the program's" {
    check_host "$(program "$SCRIPTS/host.c")" "$("$PYTHON" -c \
        'import sysconfig; print(sysconfig.get_config_var("INSTSONAME"))')"
}

@test "an unknown interpreter, or one that is not what it claims, keeps its native frames" {
    for minor in 99 12; do
        export MPIPROF_OUTPUT=$minor.xml
        run -0 launch 1 "$(program "$SCRIPTS/impostor.c" -DMINOR=$minor)"
        assert_contains "$output" "The Python interpreter could not be read"
        assert_contains "$(mpiprof table $minor.xml --by site --where function=MPI_Barrier)" \
            "_PyEval_EvalFrameDefault (impostor.c:"
        assert_value 3 $minor.xml calls function=MPI_Barrier
    done
}
