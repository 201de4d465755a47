#!/usr/bin/env bats
# The build's advice, and what `make install` puts in a prefix. tests/packages/ builds from scratch.
# shellcheck disable=SC2154

load helpers

# Installs by way of DESTDIR, and then moves the prefix to a place that it was never told of.
setup_file() {
    export MOVED=$BATS_FILE_TMPDIR/moved
    project_make install DESTDIR="$BATS_FILE_TMPDIR/stage" PREFIX=/opt/x
    mv "$BATS_FILE_TMPDIR/stage/opt/x" "$MOVED"
}

tool_commands() { sed -n 's/^COMMAND(\(.*\))/\1/p' "$ROOT/src/cli/commands.def"; }

# completions WORD...: what bash offers for the last word after "mpiprof".
completions() {
    # shellcheck source=packaging/completion.bash
    source "$MOVED/share/bash-completion/completions/mpiprof"
    COMP_WORDS=(mpiprof "$@") COMP_CWORD=$#
    _mpiprof mpiprof "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "install: a moved prefix profiles a job, with symbols, and parses it" {
    PATH=$MOVED/bin:$PATH
    run -0 limited mpiprof run "${MPIEXEC[@]}" -n 2 "$(program barriers)"
    assert_contains "$output" barriers.c:7
    run -0 mpiprof_parse "$(profile)"
    assert_contains "$output" MPI_Barrier
}

@test "install: the build directory has the programs, libraries and headers of a prefix" {
    while read -r file; do
        cmp "$MOVED/$file" "$PREFIX/$file"
    done < <(cd "$MOVED" && find bin lib include -type f)
}

@test "install: uninstall removes all of ours and nothing else" {
    cp -r "$MOVED" prefix
    touch prefix/bin/other prefix/include/other.h
    project_make uninstall PREFIX="$PWD/prefix"
    assert_equal "$(find prefix -type f | sort | xargs)" "prefix/bin/other prefix/include/other.h"
}

@test "install: the man page is valid and has every command, option and setting" {
    run -0 --separate-stderr groff -man -ww -Tascii -P-cbou -rLL=200n "$MOVED/share/man/man1/mpiprof.1"
    assert_equal "$stderr" ""
    for command in $(tool_commands); do
        assert_contains "$output" "mpiprof $command "
        for option in $(mpiprof "$command" --help | grep -oE -- '--[a-z-]+' | grep -v -- --help); do
            assert_contains "$output" "$option"
        done
    done
    while read -r setting; do
        assert_contains "$output" "$setting="
    done < <(grep -oE 'MPIPROF_[A-Z_]+' "$ROOT/src/base/settings.c")
}

@test "install: bash completes commands, options and choices" {
    assert_equal "$(completions '')" "--help --version $(tool_commands | xargs)"
    assert_equal "$(completions run --s)" "--skip --sample --sync --stall --snapshot"
    assert_equal "$(completions run --pcontrol '')" "standard ipm"
    touch news.txt
    assert_equal "$(completions run --banner s)" "stderr stdout"
    assert_equal "$(completions run --banner n)" "none news.txt"
    assert_equal "$(completions table '')" ""
}

@test "install: every package has the tool's version" {
    version=$(mpiprof --version | cut -d' ' -f2)
    assert_contains "$(head -1 "$ROOT/debian/changelog")" "($version)"
    grep -F "version(\"$version\")" "$ROOT/packaging/spack/packages/mpiprof/package.py"
    grep -Fx "## $version" "$ROOT/CHANGELOG.md"
}

@test "make: names a missing library and its packages, and builds nothing" {
    mkdir headers
    echo '#error absent' >headers/expat.h
    run -2 project_make BUILD="$PWD/build" CPPFLAGS="-I$PWD/headers"
    assert_contains "$output" "missing: header expat.h"
    assert_contains "$output" "apt install libexpat1-dev"
    assert_lacks "$output" zlib
    assert_equal "$(find . -name '*.o')" ""
}
