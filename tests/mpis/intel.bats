#!/usr/bin/env bats
# The Intel MPI Benchmarks on Intel MPI, through the back end that MPICH's header built.

load ../helpers

# benchmark PROGRAM NAME...: 100 iterations with messages of 1 KiB, on two ranks. The
# benchmarks run them twice, first as a trial.
benchmark() {
    echo 1024 >sizes
    MPIPROF_CHECK_PATHS=1 run -0 launch 2 "$TEST_MPI/bin/$1" "${@:2}" -msglen sizes -iter 100 \
        -iter_policy off -warm_up off
    assert_contains "$output" "All processes entering MPI_Finalize"
    assert_paths_checked "$output" 2
}

@test "IMB-MPI1: each ping and pong is counted at both ends" {
    benchmark IMB-MPI1 PingPong Allreduce Alltoallv
    assert_contains "$(mpiprof report "$(profile)")" "Intel(R) MPI"
    for rank in 0 1; do
        pings=("rank=$rank" "partner=$((1 - rank))" "size=1-2 KiB")
        assert_value 204800 "$(profile)" bytes_sent function=MPI_Send "${pings[@]}"
        assert_value 204800 "$(profile)" bytes_received function=MPI_Recv "${pings[@]}"
        assert_value 204800 "$(profile)" bytes_sent function=MPI_Alltoallv "${pings[@]}"
    done
}

@test "IMB-NBC: nonblocking collectives are counted" {
    benchmark IMB-NBC Iallreduce_pure
    assert_value 409600 "$(profile)" bytes_sent function=MPI_Iallreduce "size=1-2 KiB"
}

@test "IMB-RMA: puts are booked to their target" {
    benchmark IMB-RMA Unidir_put
    puts=$(value "$(profile)" calls function=MPI_Put rank=0)
    assert_between "$puts" 100 1000
    assert_value $((puts * 1024)) "$(profile)" bytes_sent function=MPI_Put rank=0 partner=1
}
