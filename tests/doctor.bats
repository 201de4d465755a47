#!/usr/bin/env bats
# mpiprof doctor, on programs and prefixes that are sound and on ones that are not.

load helpers

copy_prefix() { mkdir prefix && cp -r "$PREFIX"/{bin,lib} prefix; }

@test "doctor: the command that it shows profiles the program, whatever its name" {
    cp "$(program barriers)" "it's a \$model"
    run -0 mpiprof doctor "./it's a \$model"
    assert_contains "$output" "with function, file and line"
    assert_contains "$output" "clock"
    [[ $output =~ ok\ +MPI\ +(Open\ MPI|MPICH) ]]
    limited sh -c "${lines[-1]/mpirun/${MPIEXEC[*]} -n 2}"
    assert_value 6 "$(profile)" calls function=MPI_Barrier
}

@test "doctor: tells lines from names from nothing" {
    strip --strip-debug -o no-lines "$(program barriers)"
    run -0 mpiprof doctor no-lines
    assert_contains "$output" "names but no lines"
    strip -o no-names no-lines
    run -0 mpiprof doctor no-names
    assert_contains "$output" "is stripped"
}

@test "doctor: finds the MPI that mpi4py will load" {
    run -0 mpiprof doctor /usr/bin/python3
    [[ $output =~ ok\ +back\ end ]]
}

@test "doctor: names a missing back end, and how to build it" {
    copy_prefix
    rm prefix/lib/mpiprof/{openmpi,mpich,abi}.so -f
    run -1 prefix/bin/mpiprof doctor "$(program barriers)"
    assert_contains "$output" "none for $MPI_KIND; build one with"
    assert_lacks "$output" LD_PRELOAD
    run -1 prefix/bin/mpiprof doctor
}

@test "doctor: names static MPI, no MPI, a missing library, a script and a missing file" {
    run -1 mpiprof doctor "$(program own_mpi)"
    assert_contains "$output" "has MPI linked statically"
    run -1 mpiprof doctor ls
    assert_contains "$output" "no shared MPI library is linked"

    cc -shared -xc /dev/null -o libgone.so
    cc -xc - -Wl,--no-as-needed -L. -lgone -o needy <<<'int main(void) {}'
    rm libgone.so
    run -1 mpiprof doctor needy
    assert_contains "$output" "libgone.so is not found"

    printf '#!/bin/sh\ntouch started\n' >script
    chmod +x script
    run -1 mpiprof doctor ./script
    assert_contains "$output" "for a script, name the program"
    [ ! -e started ]
    run -1 mpiprof doctor absent
    assert_equal "$output" "mpiprof: cannot find the program absent"
}

@test "doctor: without a program it checks the prefix and the settings" {
    MPIPROF_OUTPT=x run -0 mpiprof doctor
    assert_contains "$output" "MPIPROF_OUTPT is not a setting"
    assert_contains "$output" "LD_PRELOAD=$(realpath "$PRELOAD")"
}
