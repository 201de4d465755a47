#!/usr/bin/env bats
# Counting in the corners of the standard. Each program's comments give its answers.

load helpers
load counting

# same_as_bare RANKS SOURCE [ARGUMENT...]: the lines that start with "seen: " do not change.
same_as_bare() {
    launch_bare "$1" "$(program "$COUNTING/$2")" "${@:3}" >bare.log 2>&1
    count "$@"
    grep -q '^seen: ' bare.log
    diff <(grep '^seen: ' bare.log) <(grep '^seen: ' job.log)
}

@test "failed calls keep their codes and handlers, count as calls and move no bytes" {
    same_as_bare 2 errors.c returning
    expect function <<END
MPI_Send   12 8 64 0  0
MPI_Ssend   2 0  0 0  0
MPI_Issend  1 0  0 0  0
MPI_Bcast   1 0  0 0  0
MPI_Recv    1 0  0 0  0
MPI_Irecv   6 0  0 3 24
MPI_Start   1 0  0 0  0
END
    assert_lacks "$(banner_text)" callbacks
}

@test "a call that fails under a Fortran error handler moves no bytes" {
    count 1 f_handler.f90
    assert_contains "$(cat job.log)" "the handler got its error"
    expect function <<END
MPI_Send     1 0 0 0 0
MPI_Sendrecv 1 1 4 1 4
END
}

@test "the banner tells of a Fortran error handler's messages, but not of those within MPI-IO" {
    count 2 f_talking_handler.f90 fail
    assert_contains "$(banner_text)" "Those calls and their bytes are not counted"
    needs_mpi openmpi
    OMPI_MCA_io=^ompio count 2 f_talking_handler.f90
    assert_lacks "$(banner_text)" "are not counted"
}

@test "the banner tells of a wait that a handler leaves, and of a handler's own messages" {
    count 2 errors.c unseen_in_handlers
    assert_contains "$(banner_text)" "A wait or test was left for good"
    assert_contains "$(banner_text)" "Those calls and their bytes are not counted"
}

@test "each of 17 error handlers runs, and the banner says that not all are followed" {
    count 1 errors.c many_handlers
    assert_equal "$(sed -n 's/^ran //p' job.log | xargs)" "$(echo {a..d}{0..3} extra)"
    assert_contains "$(banner_text)" "over 16 functions that handle errors"
}

@test "the banner tells of the messages of an attribute's callback" {
    count 1 errors.c unseen_in_attribute
    assert_contains "$(banner_text)" "Those calls and their bytes are not counted"
}

@test "a truncated message ends every kind of wait as it does without the profiler" {
    same_as_bare 2 truncated.c all
    # Only the messages that fit count: two in each trial.
    assert_value $((16 * $(grep -c "^seen: " job.log))) "$(profile)" bytes_received rank=0
}

@test "a truncated message in MPI_Waitall is as fatal as it is without the profiler" {
    run launch_bare 2 "$(program "$COUNTING/truncated.c")" fatal
    run "-$status" launch 2 "$(program "$COUNTING/truncated.c")" fatal
}

@test "counting goes on after an error handler leaves by longjmp" {
    count 1 errors.c jumping
    expect function <<END
MPI_Send     2 0  0 0  0
MPI_Sendrecv 2 2 20 2 20
END
}

@test "counting goes on after an error handler throws" {
    count 1 throwing.cpp
    expect function calls <<END
MPI_Send    3
MPI_Barrier 3
END
}

@test "errno and the floating-point flags are as without the profiler" {
    same_as_bare 1 host_state.c
}

@test "requests that are generalized, restarted early, cancelled or ended in a callback" {
    count 2 requests.c unusual
    expect function <<END
MPI_Grequest_start 2 0       0 0   0
MPI_Start          6 6 1200000 0   0
MPI_Irecv          6 0       0 4 114
MPI_Issend         2 2      14 0   0
MPI_Cancel         2 0       0 0   0
END
    assert_lacks "$(banner_text)" callbacks
}

@test "receives that the program abandons count as calls, and the banner says what is missing" {
    count 2 requests.c abandoned
    expect function <<<"MPI_Irecv 4 0 0 0 0"
    assert_contains "$(cat job.log)" "freed receives"
}

@test "MPI_Isendrecv and partitioned requests" {
    count 2 requests.c from_mpi_4
    expect function,rank,partner <<END
MPI_Isendrecv 0 1    1 1   10 1   10
MPI_Isendrecv 1 0    1 1   10 1   10
MPI_Start     0 none 3 0    0 0    0
MPI_Start     0 1    0 3 1200 0    0
MPI_Start     1 none 3 0    0 0    0
MPI_Start     1 0    0 0    0 3 1200
END
}

@test "an MPI_Isendrecv that fails later moves no bytes" {
    count 2 handles.c failing_both_ways
    expect function <<END
MPI_Isendrecv_replace 2 2 20 2 20
MPI_Isendrecv         4 0  0 0  0
END
}

@test "a failed end of an epoch puts its bytes in doubt" {
    count 1 handles.c failing_window
    assert_contains "$(banner_text)" "one-sided calls may have failed"
}

@test "a type has its own size after a callback or another thread has freed one" {
    count 1 handles.c types
    expect function <<END
MPI_Sendrecv 3 3  111 3 111
MPI_Ssend    1 1 1000 0   0
END
}

@test "a communicator that a callback replaces has its new members" {
    count 2 handles.c replaced_comm
    expect function,rank,partner <<END
MPI_Send 0 1 1 1  1 0 0
MPI_Send 1 0 1 1 10 0 0
END
}

@test "2,000 short-lived threads hand requests to each other within 1 MiB" {
    MPIPROF_MEMORY=1 count 1 handles.c handed_over
    expect function,partner <<<"MPI_Irecv 0 1000 0 0 1000 8000"
}

@test "threads that reuse each other's handles keep their sizes apart" {
    count 1 handles.c churning
    expect function <<END
MPI_Isend 8000 8000 30000    0     0
MPI_Irecv 8000    0     0 8000 30000
END
}

@test "80,000 receives that are pending at once are all found again" {
    count 1 handles.c piled_up
    expect function <<<"MPI_Irecv 80000 0 0 80000 200000"
}

@test "70,000 receives that are never waited for are all counted" {
    count 1 handles.c never_awaited
    expect function calls <<<"MPI_Irecv 70000"
}

@test "a cancelled send is taken back" {
    count 1 handles.c cancelled_send
    expect function <<<"MPI_Issend 1 0 0 0 0"
}

@test "what fails after it was posted is taken back, or with many partners gets a note" {
    needs_mpi openmpi
    count 2 handles.c failing_late
    expect function <<END
MPI_Issend     4 2 20 0 0
MPI_Iallreduce 4 2  2 2 2
MPI_Iallgather 2 0  0 0 0
MPI_Irecv      2 0  0 0 0
END
    assert_contains "$(banner_text)" "failed after their bytes had been counted"
}

@test "so are the bytes of a persistent send and a one-sided call" {
    needs_mpi openmpi
    # In shared memory the call is done at once, and has no request of its own.
    OMPI_MCA_osc=^sm,ucx count 1 handles.c failing_kinds
    expect function <<END
MPI_Start           2 1 3 0 0
MPI_Rget_accumulate 2 1 3 1 3
END
    assert_contains "$(banner_text)" "persistent receives failed"
}

@test "all members agree on which communicator is which" {
    count 3 comms.c identity
    assert_equal "$(rows comm calls --where function=MPI_Barrier | awk '{ print $1, $NF }' | xargs)" \
        "create 3 create_group 3 dup 3 grid 2 idup 3 inter 3 inter_dup 3 merged 3 split 3"
    # One rank's call paths made it share other rows than the rest.
    assert_contains "$(banner_text)" "Ranks differ on which communicators share a row"
}

@test "ranks agree on communicators that they make, or first use, in different orders" {
    count 2 comms.c any_order
    # In each of 2 lines, 30 and 29 rows of children and as many of theirs; and 2 from the callback.
    assert_equal "$(broadcast_rows)" "120 0"
    assert_lacks "$(banner_text)" "Threads made"
    assert_lacks "$(banner_text)" "Ranks differ"
}

@test "a grid's blocks go to the neighbours of each dimension in turn" {
    count 2 comms.c grid
    expect function,rank,partner <<END
MPI_Neighbor_alltoallv 0 none 1 0 0 0 0
MPI_Neighbor_alltoallv 0 0    0 2 6 2 6
MPI_Neighbor_alltoallv 0 1    0 1 2 1 1
MPI_Neighbor_alltoallv 1 none 1 0 0 0 0
MPI_Neighbor_alltoallv 1 0    0 1 1 1 2
MPI_Neighbor_alltoallv 1 1    0 2 6 2 6
END
}

@test "100,000 communicators made in a loop take few rows and no more memory" {
    MPIPROF_MEMORY=1 count 1 comms.c loop
    expect function,partner <<<"MPI_Bcast none 100000 100000 300000 0 0"
    assert_between "$(rows comm calls --where function=MPI_Bcast | wc -l)" 30 34
}

@test "so do communicators that are each made from the one before, or with a new tag" {
    MPIPROF_MEMORY=1 count 1 comms.c ever_new
    assert_between "$(rows comm calls --where function=MPI_Barrier | wc -l)" 8 34
    assert_equal "$(rows comm calls --where function=MPI_Bcast | wc -l)" $((61 * 3))
}

@test "ranks agree on communicators that they free in different orders and make again" {
    count 2 comms.c crowd
    assert_equal "$(rows comm calls,bytes_sent,bytes_received --where function=MPI_Bcast |
        awk '$(NF - 2) == 6 && $(NF - 1) == $NF' | wc -l)" 200
}

@test "past MPIPROF_MEMORY totals stay exact, and MPIPROF_SYNC still pairs its barriers" {
    MPIPROF_MEMORY=1 MPIPROF_SYNC=1 count 2 comms.c past_the_cap
    expect function,rank <<END
MPI_Send     0 8192 8192 40960    0     0
MPI_Irecv    0 8192    0     0 8192 40960
MPI_Wait     0 8193    0     0    0     0
MPI_Wait     1    1    0     0    0     0
MPI_Alltoall 0    1    2     6    2     6
MPI_Alltoall 1    1    2     6    2     6
MPI_Start    0    1    0     0    1     7
MPI_Start    1    1    0     0    1     7
END
    assert_value 6 "$(profile)" bytes_sent function=MPI_Alltoall 'site=(overflow)'
}

@test "types, counts and messages past 4 GiB" {
    local bytes=$((4097 << 20))
    count 1 large.c
    expect function <<END
MPI_Bcast    1 1 $bytes 0      0
MPI_Sendrecv 1 1 $bytes 1 $bytes
END
    grep -q 'used large counts' job.log || return 0
    expect function <<END
MPI_Bcast_c   1 1 $bytes 0      0
MPI_Gatherv_c 1 1 $bytes 1 $bytes
END
}

@test "a get or a read counts what it obtained, not the room for it" {
    count 1 short_access.c
    expect function bytes_received <<END
MPI_Get           8
MPI_File_read_at 30
END
}

expect_session_traffic() {
    expect function,rank,partner <<END
MPI_Send 1 0 1 1 40 0  0
MPI_Recv 0 1 1 0  0 1 40
END
    assert_value 2 "$(profile)" calls function=MPI_Session_init
}

@test "a program with a session and no MPI_Init" {
    count 2 sessions.c alone
    expect_session_traffic
}

@test "a session beside MPI_COMM_WORLD" {
    count 2 sessions.c beside_world
    expect_session_traffic
}

@test "a later session may reuse the handle of a type that an earlier one left" {
    launch_bare 2 "$(program "$COUNTING/sessions.c")" one_after_another ||
        skip "this MPI cannot start again"
    count 2 sessions.c one_after_another
    expect function <<<"MPI_Send 2 2 40 0 0"
}
