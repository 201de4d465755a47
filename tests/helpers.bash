# What every Bats file loads. docs/development.md shows how to write a test.
#
#   TEST_PREFIX    the build or installed prefix under test (default: build/)
#   TEST_TIMEOUT   seconds after which a launch is ended, with status 124 (default: 120)
#   TEST_MPI       see mpi.bash
# shellcheck shell=bash disable=SC2034

bats_require_minimum_version 1.5.0

TESTS=$(cd "${BASH_SOURCE[0]%/*}" && pwd)
ROOT=${TESTS%/*}
PREFIX=${TEST_PREFIX:-$ROOT/build}
PRELOAD=$PREFIX/lib/libmpiprof.so
MPIPROF=$PREFIX/bin/mpiprof
PATH=$PREFIX/bin:$PATH

# shellcheck source=tests/mpi.bash
source "$TESTS/mpi.bash"

# Moves to an empty directory that Bats removes afterwards. A file with its own setup calls this.
enter_workdir() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

setup() { enter_workdir; }

fail() {
    echo "$*" >&2
    return 1
}

# Running programs

# limited COMMAND...: with a time limit, and without the descriptor that Bats would wait on.
limited() { timeout --kill-after=10 "${TEST_TIMEOUT:-120}" "$@" </dev/null 3>&-; }

# launch RANKS [LAUNCHER OPTION...] PROGRAM [ARGUMENT...]: the user's plain command.
launch() { limited env LD_PRELOAD="$PRELOAD${LD_PRELOAD:+:$LD_PRELOAD}" "${MPIEXEC[@]}" -n "$@"; }

# The same without the preload.
launch_bare() { limited "${MPIEXEC[@]}" -n "$@"; }

# The same in the background, with output in job.log. $! is then a process that ends with the
# launcher's status and passes SIGTERM and SIGINT on to it, once.
launch_background() {
    timeout --foreground --kill-after=10 "${TEST_TIMEOUT:-120}" env LD_PRELOAD="$PRELOAD" \
        "${MPIEXEC[@]}" -n "$@" </dev/null >job.log 2>&1 3>&- &
}

# The same as launch, with ranks dealt in turn to two nodes. Call needs_two_nodes first.
launch_on_two_nodes() { limited env LD_PRELOAD="$PRELOAD" "$TESTS/two-nodes" -n "$@"; }

needs_two_nodes() {
    local reason
    reason=$("$TESTS/two-nodes" --check 2>&1) || skip "cannot imitate two nodes: $reason"
}

# needs_mpi KIND...: skips the test on any other MPI.
needs_mpi() { [[ " $* " == *" $MPI_KIND "* ]] || skip "only for $*"; }

# depends_on_timing: gives a test, or each test of a file, three tries. It is only for tests that judge
# samples or measured times, which chance or a busy machine can spoil; never for a race or a count.
depends_on_timing() { BATS_TEST_RETRIES=2; }

# eventually COMMAND...: repeats it until it succeeds.
eventually() {
    local deadline=$((SECONDS + ${TEST_TIMEOUT:-120}))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never came true: $*" || return
        sleep 0.1
    done
}

# Building programs

# program NAME [FLAG...]: prints the path of tests/programs/NAME.{c,cpp,f90}, compiled with -O2 -g,
# the flags after "test-flags:" in a comment of the source, and the FLAGs. NAME may also be the
# path of a source file. It is compiled once for each MPI and set of flags.
program() {
    local source=$1 compiler flags key binary
    [[ $source == */* ]] || source=$(compgen -G "$TESTS/programs/$1.[cf]*") ||
        fail "no source for $1 in tests/programs" || return
    shift
    case $source in
    *.c) compiler=$MPICC ;;
    *.cpp) compiler=$MPICXX ;;
    *) compiler=$MPIFC ;;
    esac
    read -ra flags < <(sed -n 's| *\*/||; s/.*test-flags://p' "$source"; echo)
    [[ ${TEST_MPI:-} != */* ]] || flags+=("-Wl,-rpath,$TEST_MPI/lib")
    key=$(cksum <<<"$compiler $source $*")
    binary=${source##*/}
    binary=$ROOT/build/tests/${key%% *}/${binary%.*}
    if is_stale "$binary" "$source" "${source%/*}"/*.{h,inc} "$ROOT"/include/*; then
        mkdir -p "${binary%/*}"
        # Fortran compilers leave module files in the current directory.
        (cd "${binary%/*}" && "$compiler" -O2 -g -I"$ROOT/include" "$source" -o "$binary.$BASHPID" \
            "${flags[@]}" "$@" >&2 && mv "$binary.$BASHPID" "$binary") || return
    fi
    echo "$binary"
}

is_stale() {
    local input
    for input in "${@:2}"; do
        [[ $input -nt $1 ]] && return
    done
    return 1
}

# Prints the file of the MPI library under test.
mpi_library() { ldd "$(program barriers)" | grep -oPm1 '=> \K\S*/libmpi(ch|_abi)?\.so\S*'; }

# Runs make on this checkout, free of the flags of the make that started the tests.
project_make() { env -u MAKEFLAGS make --silent -C "$ROOT" "$@"; }

# Reading results

# Prints the name of the one profile in the current directory.
profile() {
    local found=(*.mpiprof.xml)
    [[ ${#found[@]} == 1 && -f ${found[0]} ]] || fail "expected one profile among: $(ls)" || return
    echo "${found[0]}"
}

# value PROFILE COLUMN [KEY=VALUE...]: the number in the row of `mpiprof table` that the pairs
# select, or nothing if there is no such row. Without pairs, the sum over all functions.
value() {
    local file=$1 column=$2 pair keys='' filters=() csv
    for pair in "${@:3}"; do
        keys+=${keys:+,}${pair%%=*}
        filters+=(--where "$pair")
    done
    csv=$("$MPIPROF" table "$file" --by "${keys:-function}" "${filters[@]}" --columns "$column" \
        --format csv) || return
    # The column comes last, so commas in a quoted key do not matter.
    awk -F, '{ sub(/\r$/, "") } NR > 1 { last = $NF; sum += $NF }
        END { if (NR == 2) print last; else if (NR > 2) printf "%.17g\n", sum }' <<<"$csv"
}

assert_equal() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }

# assert_between NUMBER LOW HIGH
assert_between() {
    awk -v x="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(x != "" && x >= low && x <= high) }' ||
        fail "expected $2 to $3, got '$1'"
}

# assert_contains TEXT PART
assert_contains() { [[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"; }
assert_lacks() { [[ $1 != *"$2"* ]] || fail "did not expect '$2' in: $1"; }

# assert_value EXPECTED PROFILE COLUMN [KEY=VALUE...]
assert_value() {
    local actual
    actual=$(value "${@:2}") || return
    [[ $actual == "$1" ]] || fail "${*:3}: expected '$1', got '$actual'"
}

# assert_paths_checked OUTPUT RANKS: with MPIPROF_CHECK_PATHS=1, every rank agreed with libunwind.
assert_paths_checked() {
    [[ $(grep -c 'checked [1-9][0-9]* call paths against libunwind: 0 differ' <<<"$1") == "$2" ]] ||
        fail "expected $2 ranks to agree with libunwind: $1"
}
