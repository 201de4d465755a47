#!/usr/bin/env bats
# A mistake in wrappers.def stops the build, with its line number.

load helpers

# refuses MESSAGE LINE...: the lines follow a good entry and a comment, so they start at line 5.
refuses() {
    printf '%s\n' 'MPI_Barrier(MPI_Comm comm)' '    barrier  on(comm)' '' '# A comment' "${@:2}" >bad.def
    run -1 python3 "$ROOT/scripts/gen_wrappers.py" bad.def .
    assert_contains "$output" "bad.def:5: $1"
    [[ ! -e wrappers.c ]]
}

@test "unknown words are refused" {
    refuses "unknown kind 'sned'" 'MPI_X(MPI_Comm comm)' '    sned  on(comm)'
    refuses "unknown clause 'onn'" 'MPI_X(MPI_Comm comm)' '    send  onn(comm)'
}

@test "a clause's arguments must be parameters, and as many as it takes" {
    refuses "'com' in 'on' is not a parameter" 'MPI_X(MPI_Comm comm)' '    send  on(com)'
    refuses "'on' takes 1 argument" 'MPI_X(MPI_Comm comm)' '    send  on(comm, comm)'
}

@test "a clause must follow the one that it builds on" {
    refuses "'to' needs 'on' before it" 'MPI_X(int dest, MPI_Comm comm)' '    send  to(dest, 0) on(comm)'
}

@test "an entry needs named parameters and a meaning" {
    refuses "'MPI_Comm' is not a type and a name" 'MPI_X(MPI_Comm)' '    local'
    refuses "expected NAME(PARAMETERS)" 'MPI_X(MPI_Comm comm)' 'MPI_Y(void)' '    local'
    refuses "expected NAME(PARAMETERS)" 'MPI_X(MPI_Comm comm' '    local'
}

@test "a function may be defined only once, by any of its names" {
    refuses "MPI_Barrier is defined twice" 'MPI_Barrier(void)' '    local'
    refuses "MPI_Barrier is defined twice" 'MPI_X(void)' '    local  alias(MPI_Barrier)'
}
