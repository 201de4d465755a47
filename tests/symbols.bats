#!/usr/bin/env bats
# Names, lines and sites.

load helpers

# place SOURCE WORD: of the line with that comment.
place() { echo "$1:$(grep -n "[*!] $2" "$TESTS/programs/$1" | cut -d: -f1)"; }

# rows KEY FUNCTION [FILE]
rows() {
    mpiprof table "${3:-$(profile)}" --by "$1" --where "function=$2" --columns calls --format csv |
        tail -n +2 | sed 's/,[^,]*$//; s/"//g' | LC_ALL=C sort
}

# assert_lines_known [FILE]
assert_lines_known() {
    assert_equal "$(rows path MPI_Barrier "$@")" "main;outer;inlined"
    assert_equal "$(rows site MPI_Barrier "$@")" "inlined ($(place names.c innermost))"
}

copy_program() { cp "$(program names "$@")" names; }

split_debug_file() {
    objcopy --only-keep-debug names "$1"
    strip names
}

@test "inlined functions have names and lines, however the program was built" {
    local flags
    for flags in -pie "-no-pie -gdwarf-4 -gz" -gsplit-dwarf; do
        # shellcheck disable=SC2086
        "$MPICC" -O2 -g $flags "$TESTS/programs/names.c" -o names
        MPIPROF_OUTPUT=names.xml launch 1 ./names
        assert_lines_known names.xml
    done
}

@test "lines are found without .debug_aranges, which clang leaves out" {
    objcopy --remove-section .debug_aranges "$(program names)" names
    launch 1 ./names
    assert_lines_known
}

@test "symbols of Fortran compilers and C++ are demangled, and wrapper layers passed over" {
    launch 1 "$(program names -g0)"
    assert_equal "$(rows site MPI_Comm_rank | sed 's/ (names+0x[0-9a-f]*)//' | xargs)" \
        "MAIN chem::cray chem::flang chem::gnu chem::inner chem::intel chem::sub external main ocean::Grid::swap"
}

@test "of a function's aliases, the plainest is its name" {
    objcopy --strip-symbol outer "$(program names -g0 -DALIASES)" names
    launch 1 ./names
    assert_equal "$(rows path MPI_Barrier)" "main;outer2"
}

@test "Fortran routines have their module, and MPIPROF_SKIP moves the site, also afterwards" {
    local caller
    caller="chemistry::react ($(place modules.f90 reacts))"
    MPIPROF_OUTPUT=plain.xml launch 1 "$(program modules)"
    assert_equal "$(rows site MPI_Barrier plain.xml)" "comms::synchronise ($(place modules.f90 wraps))"
    assert_equal "$(MPIPROF_SKIP=Synchronise rows site MPI_Barrier plain.xml)" "$caller"
    MPIPROF_SKIP='other,comms::*' MPIPROF_OUTPUT=skipped.xml launch 1 "$(program modules)"
    assert_equal "$(rows site MPI_Barrier skipped.xml)" "$caller"
}

@test "stripped code shows its address and never the name of a neighbour" {
    copy_program -rdynamic
    strip names
    launch 1 ./names
    [[ $(rows path MPI_Barrier) =~ ^main\;names\+0x[0-9a-f]+$ ]]
}

@test "a debug link is followed, by checksum if there is no build ID" {
    copy_program -Wl,--build-id=none
    mkdir .debug
    split_debug_file .debug/names.debug
    objcopy --add-gnu-debuglink=.debug/names.debug names
    launch 1 ./names
    assert_lines_known
}

@test "a debuginfod source is not asked, and a tree of build IDs gives the names later" {
    copy_program -Wl,--build-id=0x0123abcd
    mkdir -p server/buildid/0123abcd debug/.build-id/01
    split_debug_file debug/.build-id/01/23abcd.debug
    cp debug/.build-id/01/23abcd.debug server/buildid/0123abcd/debuginfo
    DEBUGINFOD_URLS=file://$PWD/server launch 1 ./names
    assert_contains "$(rows site MPI_Barrier)" names+0x
    mpiprof symbols "$(profile)" debug -o named.xml
    assert_lines_known named.xml
}

@test "a program that was rebuilt after the run lends no names" {
    copy_program
    run launch 1 ./names exit
    assert_lines_known ./*.partial
    copy_program -O1
    assert_contains "$(rows site MPI_Barrier ./*.partial)" names+0x
    assert_contains "$(mpiprof report ./*.partial | tr -s ' \n' ' ')" "has changed since the job"
}

@test "a crash in libdw costs the lines, and neither the job, the XML nor the names" {
    mkdir ../prefix && cp -r "$PREFIX/lib" ../prefix
    echo 'int dwarf_get_units(void) { return *(volatile int *)0; }' |
        cc -shared -fPIC -x c - -o ../crash.so
    printf '#!/bin/sh\nLD_PRELOAD=%q exec %q\n' "$PWD/../crash.so" "$PREFIX/lib/mpiprof/symbolizer" \
        >../prefix/lib/mpiprof/symbolizer
    ulimit -Sc "$(ulimit -Hc)"
    PRELOAD=$PWD/../prefix/lib/libmpiprof.so run -0 launch 2 "$(program names)"
    assert_equal "$(ls)" "$(profile)"
    grep -q 'libdw failed on its debug information' "$(profile)"
    assert_equal "$(rows path MPI_Barrier)" "main;outer"
    mpiprof symbols "$(profile)"
    assert_lines_known
}

@test "looking up names makes no fork, signal or child that the program could notice" {
    for how in handler blocked ignored; do
        run -0 launch 1 "$(program heeds_children)" $how
        assert_contains "$output" "$(place heeds_children.c here)"
    done
}

# sampled KEY [FILE]: the values that have 5% of the samples, the largest first.
sampled() {
    mpiprof table "${2:-$(profile)}" --of compute --by "$1" --columns samples --sort samples \
        --format csv | tr -d '"' | awk -F, 'NR > 1 { name[NR] = $1; count[NR] = $NF; all += $NF }
            END { for (i = 2; i <= NR; i++) if (count[i] >= all / 20) print name[i] }'
}

# start_of FUNCTION FILE
start_of() { nm "$2" | awk -v name="$1" '$3 == name { sub(/^0*/, "0x", $1); print $1 }'; }

@test "a stripped program's samples are grouped by function in every view, and named afterwards" {
    depends_on_timing
    local built key view pairs output
    built=$(program forces -rdynamic)
    strip -o forces "$built"
    MPIPROF_SAMPLE=1000 launch 1 ./forces 15 5 >banner.txt 2>&1
    pairs=forces+$(start_of pair_forces "$built") output=forces+$(start_of write_output "$built")
    for key in routine own_routine site line; do
        assert_equal "$(sampled $key | xargs)" "$pairs $output"
    done
    assert_equal "$(sampled path | xargs)" "main;$pairs main;$output"
    # The profile itself keeps each address, for the lines.
    (($(grep -c '<frame ' "$(profile)") > 20))
    for view in "report --full" tree "export --format folded" "html -o -"; do
        # shellcheck disable=SC2086
        mpiprof $view "$(profile)" >view.txt
        assert_between "$(grep -o 'forces+0x[0-9a-f]*' view.txt | sort -u | wc -l)" 1 12
    done

    mpiprof symbols "$(profile)" "$built"
    assert_equal "$(sampled own_routine | xargs)" "pair_forces write_output"
    assert_contains "$(sampled line | head -n 1)" "forces.c:$(grep -n 'void pair_forces' \
        "$TESTS/programs/forces.c" | cut -d: -f1)"
}

# stripped_library [FLAG...]: runs a program that calls it, and leaves its original as full.so.
stripped_library() {
    local source=$TESTS/programs/stripped_library.c
    cc -O0 -shared -fPIC "$@" "$source" -o full.so
    strip -o libkernel.so full.so
    "$MPICC" -DHOST "$source" -o host -L. -lkernel -Wl,-rpath,"$PWD"
    MPIPROF_SAMPLE=1000 launch 1 ./host
}

@test "a stripped library's hidden function never gets the name of an exported neighbour" {
    depends_on_timing
    stripped_library -g
    assert_equal "$(sampled path)" "main;second_exported;libkernel.so+$(start_of hidden_kernel full.so)"
    mpiprof symbols "$(profile)" full.so
    assert_equal "$(sampled path)" "main;second_exported;hidden_kernel"
}

@test "stripped code without unwind tables is one row, until it is named" {
    stripped_library -fno-asynchronous-unwind-tables -fno-unwind-tables
    assert_equal "$(sampled routine)" "libkernel.so (unnamed code)"
    mpiprof symbols "$(profile)" full.so
    assert_equal "$(sampled routine)" hidden_kernel
}
