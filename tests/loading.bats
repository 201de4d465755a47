#!/usr/bin/env bats
# The preload lands in every process, and must change nothing in those without MPI.

load helpers

same_with_preload() {
    run "$@"
    ((status < 124)) || fail "without the preload it ended with $status: $output"
    local bare="$status $output"
    LD_PRELOAD=$PRELOAD run "$@"
    assert_equal "$status $output" "$bare"
}

@test "true, bash, python3 and the launcher run as before, also with LD_BIND_NOW" {
    for now in '' 1; do
        export LD_BIND_NOW=$now
        same_with_preload "$(type -P true)"
        same_with_preload bash -c 'trap "echo caught" TERM; kill $$; (exit 3); echo $?; exit 4'
        same_with_preload python3 -c 'import ctypes; print(hasattr(ctypes.CDLL(None), "MPI_Init"))'
        same_with_preload limited "${MPIEXEC[@]}" -n 1 echo hello
    done
    assert_equal "$(ls -A)" ""
}

@test "the front library loads nothing but itself" {
    libraries() { grep -o '/.*\.so.*' /proc/self/maps | sort -u; }
    assert_equal "$(LD_PRELOAD=$PRELOAD libraries | grep -vxFf <(libraries) | grep -v 'lib\(dl\|pthread\)')" \
        "$(realpath "$PRELOAD")"
}

@test "weak symbols and dlsym find what they would without us" {
    cc "$TESTS/programs/probe_for_mpi.c" -o without_mpi -ldl
    same_with_preload ./without_mpi
    assert_contains "$output" "weak 0 0 0"
    same_with_preload "$(program probe_for_mpi)"
    assert_contains "$output" "MPI_Comm_rank 1 0"
}

@test "the functions for signals behave as without us" {
    bare=$(launch_bare 1 "$(program signal_calls)")
    assert_contains "$bare" "signal after siginterrupt: own"
    assert_equal "$(MPIPROF_BANNER=none launch 1 "$(program signal_calls)")" "$bare"
}

@test "a later preload gets the calls of the functions that we stand in for" {
    later=$(program later_preload)
    bare=$(launch_bare 1 env LD_PRELOAD="$later" "$(program signal_calls)")
    assert_contains "$bare" "dlsym 1"
    assert_contains "$bare" "later preload saw 5 and 2"
    assert_equal "$(launch_bare 1 env LD_PRELOAD="$PRELOAD:$later" "$(program signal_calls)")" "$bare"
    assert_value 1 "$(profile)" calls function=MPI_Init
}

@test "a library keeps its variable named sigset" {
    cc -shared -fPIC -xc - -o libown.so <<<'int sigset; int set(void) { return sigset = 7; }'
    cc -xc - -L. -lown -Wl,-rpath,"$PWD" <<<'int set(void); int main(void) { return set(); }'
    same_with_preload ./a.out
    assert_equal "$status" 7
}

@test "a stub MPI gets its calls, with all their arguments" {
    cc -DLIBRARY -shared -fPIC "$TESTS/programs/stub_mpi.c" -o libstub.so
    cc "$TESTS/programs/stub_mpi.c" -o serial -L. -lstub -Wl,-rpath,"$PWD"
    same_with_preload ./serial
    assert_equal "${lines[1]}" "41 285.5"
}

@test "libunwind stays out of the program's own unwinding" {
    run -0 launch 1 "$(program thread_exit)"
    assert_contains "$output" "cleaned up"
}

@test "a program built with AddressSanitizer is profiled" {
    ASAN_OPTIONS=detect_leaks=0 launch 2 "$(program call_paths -fsanitize=address)"
    assert_value 2400 "$(profile)" bytes_sent function=MPI_Send
}

@test "a second PMPI tool keeps working, before us or after" {
    tool=$(program other_tool)
    for order in "$PRELOAD:$tool" "$tool:$PRELOAD"; do
        MPIPROF_OUTPUT=out.xml run -0 launch_bare 2 env LD_PRELOAD="$order" "$(program call_paths)"
        assert_contains "$output" "other tool saw 30 sends and 0 receives"
        assert_contains "$output" "other tool saw 0 sends and 30 receives"
        assert_value 1600 out.xml bytes_sent function=MPI_Send site=send_halo
        assert_value 800 out.xml bytes_sent function=MPI_Send site=send_flux
        assert_value 2400 out.xml bytes_received function=MPI_Recv
    done
}

@test "the calls that a second tool makes for itself are left out" {
    tool=$(program busy_tool)
    functions() { mpiprof table "$1" --by function --columns calls --format csv | sort; }
    MPIPROF_OUTPUT=alone.xml launch 2 "$(program call_paths)"
    for order in "$PRELOAD:$tool" "$tool:$PRELOAD"; do
        MPIPROF_OUTPUT=out.xml launch_bare 2 env LD_PRELOAD="$order" "$(program call_paths)"
        assert_equal "$(functions out.xml | sed s/_thread//)" "$(functions alone.xml)"
        assert_contains "$(mpiprof report out.xml)" "Another PMPI tool"
    done
    # The tool does each reduction as MPI_Iallreduce and MPI_Wait, after a barrier of its own.
    MPIPROF_OUTPUT=out.xml launch_bare 2 env LD_PRELOAD="$PRELOAD:$tool" "$(program ends)" nothing
    assert_value 20 out.xml calls function=MPI_Iallreduce
    assert_value 20 out.xml calls function=MPI_Wait
    assert_value 2 out.xml calls function=MPI_Barrier
}

# The file of the MPI library that programs are linked with.
@test "MPI that is looked up in its own library is profiled, whatever its scope" {
    for scope in RTLD_LOCAL RTLD_GLOBAL; do
        MPIPROF_OUTPUT=out.xml launch 2 python3 "$TESTS/programs/by_handle.py" "$(mpi_library)" $scope
        assert_value 100 out.xml calls function=MPI_Barrier
        rm out.xml
    done
    run -0 mpiprof doctor "$(mpi_library)"
    [[ $output =~ ok\ +back\ end ]]
}

@test "a library that is not the MPI in use keeps its own functions" {
    cc -DLIBRARY -shared -fPIC -xc - -o libsecond.so <<<'int PMPI_Get_library_version(void) {
        return 0; } int MPI_Barrier(void) { return 77; } int PMPI_Barrier(void) { return 77; }'
    same_with_preload python3 -c 'import ctypes, sys
first, second = map(ctypes.CDLL, sys.argv[1:])
print(second.MPI_Barrier(), hasattr(first, "MPI_Barrier"), hasattr(ctypes.CDLL(None), "MPI_Send"))' \
        "$(mpi_library)" ./libsecond.so
    assert_equal "$output" "77 True False"
}

@test "one line tells of MPI calls that no preload can see" {
    cc -D_GNU_SOURCE -include dlfcn.h -xc - -o host -ldl <<<'int main(int argc, char **argv) {
        void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL | RTLD_DEEPBIND);
        return ((int (*)(int, char **))dlsym(plugin, "main"))(argc, argv); }'
    run -0 launch 2 ./host "$(program barriers -shared -fPIC)"
    assert_equal "$(grep -c 'mpiprof: no profile: .*RTLD_DEEPBIND' <<<"$output")" 1
}

@test "with no back end for the MPI, the job runs untouched and one line says what to do" {
    cp "$PRELOAD" ../libmpiprof.so
    PRELOAD=$PWD/../libmpiprof.so run -0 launch 2 "$(program call_paths)"
    assert_equal "$(grep -c 'mpiprof: .*make MPICC=' <<<"$output")" 1
    assert_equal "$(grep -v mpiprof: <<<"$output")" ok
    assert_equal "$(ls -A)" ""
}
