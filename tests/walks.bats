#!/usr/bin/env bats
# Stacks as the sampler walks them: see tests/walks/walks.c, which `make unit-tests` builds.

load helpers

NO_TABLES=(-g0 -fno-asynchronous-unwind-tables -fno-unwind-tables)

# On aarch64, glibc's tables for its lazy binding are wrong.
[[ ! ${AARCH64_BUILD:-} && $(uname -m) != aarch64 ]] || export LD_BIND_NOW=1

workload() { program "$TESTS/walks/workload.c" -shared -fPIC "$@"; }

walks() { launch_bare 1 "${AARCH64_BUILD:-$ROOT/build}/unit/walks" "$@"; }

@test "a walk from any instruction is whole and is libunwind's, in threads, handlers and coroutines" {
    walks tables "$(workload)"
}

@test "the same with frame pointers, unoptimised" {
    walks tables "$(workload -O0 -fno-omit-frame-pointer)"
}

@test "assembly, generated code and code built without unwind tables reach their true callers" {
    walks no-tables "$(workload "${NO_TABLES[@]}")"
    walks no-tables "$(workload "${NO_TABLES[@]}" -O0)"
}

@test "a blocked thread's path is the one that it saw itself" {
    [[ ! ${AARCH64_BUILD:-} ]] || skip "/proc shows the emulator's registers"
    walks blocked "$(workload)"
    walks blocked "$(workload -O0 -fno-omit-frame-pointer)"
}

@test "no walk faults or hangs, from any registers, while threads load and unload libraries" {
    walks unloading "$(workload)" "$(workload -O1)"
}
