#!/usr/bin/env bats
# Looking up names where that has to be given up after a wait.

load ../helpers

@test "a hang in libdw costs the lines, and neither the job, the XML nor the names" {
    "$MPICC" -O2 -g -gsplit-dwarf -c "$TESTS/programs/names.c"
    "$MPICC" names.o -o names
    # libdw waits for ever to open this.
    rm names.dwo
    mkfifo names.dwo
    run -0 launch 2 ./names
    assert_contains "$output" "took too long"
    assert_value 2 "$(profile)" calls function=MPI_Barrier 'site=outer*'
}
