#!/usr/bin/env bats
# Call paths: the fast path must give what a plain libunwind walk gives.

load helpers

# calls_through PROFILE FUNCTION: the calls whose path has that function.
calls_through() {
    mpiprof table "$1" --by path --columns calls --format csv |
        tr -d '"' | awk -F, -v name="$2" '(";" $1 ";") ~ ";" name ";" { sum += $2 } END { print sum + 0 }'
}

assert_paths_confirmed() {
    [[ $1 =~ checked\ [1-9][0-9]*\ call\ paths\ against\ libunwind:\ 0\ differ ]] || fail "$1"
}

check_stack_shapes() {
    MPIPROF_CHECK_PATHS=1 run -0 launch 1 "$(program stack_shapes "$@")"
    assert_paths_confirmed "$output"
    for side in left right; do
        assert_contains "$output" "$side $(calls_through "$(profile)" $side)"
    done
}

@test "two callers of one site at the same depth are told apart" {
    launch 2 "$(program call_paths)"
    assert_value 20 "$(profile)" calls function=MPI_Send 'path=main;send_halo;send_doubles'
    assert_value 800 "$(profile)" bytes_sent function=MPI_Send 'path=main;send_flux;send_doubles'
}

@test "recursion, variable frames, tail calls, threads, handlers and coroutines match libunwind" {
    check_stack_shapes
}

@test "the same with frame pointers, unoptimised and at a fixed address" {
    check_stack_shapes -O0 -fno-omit-frame-pointer -no-pie
}

@test "paths that share their outer frames match libunwind, and no stack is read once it has gone" {
    MPIPROF_CHECK_PATHS=1 run -0 launch 1 "$(program nearby_paths)"
    assert_paths_confirmed "$output"
}

@test "paths hold more than 64 frames" {
    launch 1 "$(program stack_shapes)"
    run -0 mpiprof table "$(profile)" --by path --columns calls --format csv
    assert_contains "$output" "main$(printf ';recurse%.0s' {1..101});call_mpi\",2"
}

@test "automatic arrays of changing size make one path, and fit the smallest memory cap" {
    MPIPROF_MEMORY=1 MPIPROF_CHECK_PATHS=1 run -0 launch 1 "$(program automatic_arrays)"
    assert_paths_confirmed "$output"
    assert_value 20000 "$(profile)" calls function=MPI_Allreduce 'path=*work::outer;work::inner'
}

@test "libraries that are loaded in turn at one address keep their own names" {
    MPIPROF_CHECK_PATHS=1 run -0 launch 1 "$(program plugin_host)" \
        "$(program plugin -DNAME=first -DFRAME=256)" "$(program plugin -DNAME=other -DFRAME=512)"
    assert_paths_confirmed "$output"
    assert_value 6 "$(profile)" calls function=MPI_Barrier 'path=main;first'
    assert_value 6 "$(profile)" calls function=MPI_Barrier 'path=main;other'
}

@test "a path ends at a frame with no unwind data, and guesses no callers" {
    launch 2 "$(program call_paths -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables)"
    assert_value 30 "$(profile)" calls function=MPI_Send 'path=*send_doubles'
    assert_equal "$(calls_through "$(profile)" send_halo)" 0
}

# bats test_tags=unsanitized
@test "a call adds under 4 KB to the stack, also on a new path and in a new thread" {
    launch_bare 1 "$(program small_stack)" >bare
    launch 1 "$(program small_stack)" >profiled
    for kind in start local messages thread; do
        added=$(($(sed -n "s/^$kind //p" profiled) - $(sed -n "s/^$kind //p" bare)))
        ((added < 4096)) || fail "$kind: $added bytes more"
    done
    assert_value 2 "$(profile)" calls function=MPI_Comm_rank 'path=*ask_rank'
}

@test "a call needs none of the loader's locks" {
    TEST_TIMEOUT=30 launch 1 "$(program loader_locks)" "$(program loader_locks -DPLUGIN -shared -fPIC)"
    assert_value 1 "$(profile)" calls function=MPI_Comm_rank 'path=*in_constructor'
    assert_value 1 "$(profile)" calls function=MPI_Comm_size 'path=*in_listing'
}
