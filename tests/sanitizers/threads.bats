#!/usr/bin/env bats
# Jobs that last long enough for the program's threads to meet our own.

load ../helpers

@test "the back end is instrumented" {
    nm --dynamic "$PREFIX/lib/mpiprof/openmpi.so" | grep -E '__(asan_report_store|tsan_write)8'
}

@test "threads share every table while snapshots are taken" {
    sent=$(MPIPROF_SNAPSHOT=1 MPIPROF_STALL=1 MPIPROF_TRACE=1000 launch 2 "$(program busy_threads)" 3)
    assert_value $((2 * sent)) "$(profile)" messages_received function=MPI_Irecv 'comm=lane*'
}

@test "threads share every table past the memory cap" {
    sent=$(MPIPROF_MEMORY=1 launch 2 "$(program busy_threads)" 3)
    assert_value $((2 * sent)) "$(profile)" calls function=MPI_Isend
}
