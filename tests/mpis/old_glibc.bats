#!/usr/bin/env bats
# That the other suites of `make test-old-glibc` run on what they are meant to.

load ../helpers

@test "a profiled rank, the tool and the symbolizer run on glibc 2.17" {
    run -0 launch 1 env LD_DEBUG=libs "$(program barriers)"
    assert_contains "$output" "calling init: $TEST_MPI/x86_64-conda-linux-gnu/sysroot/lib64/libc.so.6"
    assert_contains "$output" barriers.c:7
    for binary in "$MPIPROF" "$PREFIX/lib/mpiprof/symbolizer"; do
        assert_contains "$(readelf --program-headers "$binary")" /ld-2.17.so
    done
}
