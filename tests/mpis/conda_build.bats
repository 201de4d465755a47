#!/usr/bin/env bats
# A build as a cluster user makes it: with the MPI and every library from conda.

load ../helpers

@test "a build against conda's libraries finds them again with no environment set" {
    libraries=$CONDA_ENVS/libraries/lib
    PKG_CONFIG_PATH=$libraries/pkgconfig project_make -j2 install BUILD="$PWD/build" \
        PREFIX="$PWD/prefix" MPICC="$MPICC"
    LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded run -0 limited prefix/bin/mpiprof run \
        "${MPIEXEC[@]}" -n 2 "$(program barriers)"
    assert_contains "$output" barriers.c:7
    for library in libunwind libexpat libz; do
        grep -q "calling init: $libraries/.*$library\.so" loaded.*
    done
    # The symbolizer is given none of the job's variables, so LD_DEBUG cannot show what it loads.
    assert_contains "$(ldd prefix/lib/mpiprof/symbolizer)" "libdw.so.1 => $libraries/"
}
