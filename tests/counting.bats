#!/usr/bin/env bats
# Calls, messages and bytes of programs whose answers are known by construction.

load helpers
load counting

@test "a ring has its calls, bytes and partners" {
    count 2 ring.c
    expect function,rank,partner <<END
MPI_Send      0 1    10 10 4000  0    0
MPI_Send      1 0    10 10 4000  0    0
MPI_Recv      0 1    10  0    0 10 4000
MPI_Recv      1 0    10  0    0 10 4000
MPI_Allreduce 0 none  1  1    4  1    4
MPI_Allreduce 1 none  1  1    4  1    4
END
    assert_equal "$(rows function calls | xargs)" \
        "MPI_Allreduce 2 MPI_Comm_rank 2 MPI_Finalize 2 MPI_Init 2 MPI_Recv 20 MPI_Send 20"
}

expect_fortran_traffic() {
    expect function,rank,partner <<END
MPI_Send      0 1    10 10 8000  0    0
MPI_Recv      1 0    10  0    0 10 8000
MPI_Isend     0 1     1  1   12  0    0
MPI_Isend     1 0     1  1   12  0    0
MPI_Irecv     0 1     1  0    0  1   12
MPI_Irecv     1 0     1  0    0  1   12
MPI_Allreduce 0 none  1  1    4  1    4
MPI_Allreduce 1 none  1  1    4  1    4
END
    assert_value 10 "$(profile)" calls function=MPI_Send 'comm=ocean grid'
}

@test "Fortran with mpif.h" {
    count 2 f_mpifh.f90
    expect_fortran_traffic
}

@test "Fortran with mpi_f08" {
    count 2 f_f08.f90
    expect_fortran_traffic
}

@test "Fortran with the mpi module, floating-point traps, empty messages and an idle rank" {
    [[ $MPI_KIND == openmpi ]] || launch_bare 3 "$(program "$COUNTING/f_fpe_trap.f90")" ||
        skip "this MPI itself sets off the traps"
    count 3 f_fpe_trap.f90
    expect function,rank,partner <<END
MPI_Send 0 1 5 5 0 0 0
MPI_Recv 1 0 5 0 0 5 0
END
}

@test "the program's calls count once in each Fortran binding, and the binding's own do not" {
    count 2 f_layers.f90
    diff - <(rows function calls,bytes_sent,bytes_received) <<END
MPI_Allgatherv 6 24 48
MPI_Alltoallv 6 48 48
MPI_Alltoallw 6 48 48
MPI_Bcast 6 24 24
MPI_Cart_create 6 0 0
MPI_Cart_rank 6 0 0
MPI_Cartdim_get 6 0 0
MPI_Comm_free 6 0 0
MPI_Comm_rank 6 0 0
MPI_Comm_size 6 0 0
MPI_Finalize 2 0 0
MPI_Gatherv 6 24 24
MPI_Ialltoallv 6 48 48
MPI_Init 2 0 0
MPI_Reduce_scatter 6 48 24
MPI_Scatterv 6 24 24
MPI_Waitall 6 0 0
END
}

@test "C++ with calls in destructors while an exception unwinds" {
    count 2 cxx_exceptions.cpp
    expect function,rank,partner <<END
MPI_Send    0 1    30 30 120  0   0
MPI_Recv    1 0    30  0   0 30 120
MPI_Barrier 0 none 30  0   0  0   0
MPI_Barrier 1 none 30  0   0  0   0
END
}

@test "mpi4py, which loads MPI late" {
    [[ ${TEST_MPI:-openmpi} == openmpi ]] || skip "Debian's mpi4py is built for its Open MPI"
    launch 2 /usr/bin/python3 "$COUNTING/py_mpi4py.py"
    expect function,rank,partner <<END
MPI_Send      0 1    10 10 10000  0     0
MPI_Recv      1 0    10  0     0 10 10000
MPI_Allreduce 0 none  1  1     4  1     4
MPI_Allreduce 1 none  1  1     4  1     4
END
}

@test "threads that end before MPI_Finalize lose no counts" {
    count 2 threads.c
    expect function,rank,partner <<END
MPI_Isend 0 1 20000 20000 160000     0      0
MPI_Isend 1 0 20000 20000 160000     0      0
MPI_Irecv 0 1 20000     0      0 20000 160000
MPI_Irecv 1 0 20000     0      0 20000 160000
END
    assert_value 800 "$(profile)" calls function=MPI_Waitall
}

@test "a wildcard receive has the source and size that arrived, with statuses ignored" {
    count 3 any_source.c
    expect function,rank,partner <<END
MPI_Send  1 0 4 4 160 0   0
MPI_Send  2 0 4 4 320 0   0
MPI_Irecv 0 1 4 0   0 4 160
MPI_Irecv 0 2 4 0   0 4 320
END
    assert_value 1 "$(profile)" calls function=MPI_Waitall
}

@test "persistent requests move data at each start" {
    count 2 persistent.c
    expect function <<END
MPI_Send_init  2  0     0  0     0
MPI_Recv_init  2  0     0  0     0
MPI_Startall  50 50 40000 50 40000
MPI_Waitall   52  0     0  0     0
END
    assert_value 20000 "$(profile)" bytes_sent function=MPI_Startall rank=0 partner=1
    assert_value 20000 "$(profile)" bytes_received function=MPI_Startall rank=0 partner=1
}

@test "partners on split communicators are world ranks" {
    count 4 comm_split.c
    expect function,rank,partner <<END
MPI_Send 3 2 1 1 400 0   0
MPI_Send 0 2 1 1 200 0   0
MPI_Send 1 3 1 1 200 0   0
MPI_Recv 2 3 1 0   0 1 400
MPI_Recv 2 0 1 0   0 1 200
MPI_Recv 3 1 1 0   0 1 200
END
}

@test "MPI_PROC_NULL moves nothing" {
    count 3 proc_null.c
    expect function,rank,partner <<END
MPI_Send 0 1    10 10 8000  0    0
MPI_Send 1 2    10 10 8000  0    0
MPI_Send 2 proc_null 10  0    0  0    0
MPI_Recv 0 proc_null 10  0    0  0    0
MPI_Recv 1 0    10  0    0 10 8000
MPI_Recv 2 1    10  0    0 10 8000
END
}

@test "arguments that the standard ignores may be null" {
    count 3 in_place_null.c
    expect function <<END
MPI_Gatherv   3 3 12 3 12
MPI_Scatterv  3 3 12 3 12
MPI_Alltoallv 3 9 36 9 36
MPI_Allgather 3 3 12 3 36
END
}

@test "totals pass 4 GiB" {
    count 2 big_total.c
    expect function,rank,partner <<END
MPI_Send 0 1 4200 4200 4404019200    0          0
MPI_Recv 1 0 4200    0          0 4200 4404019200
END
}

@test "200,000 different sizes are summed exactly" {
    count 1 many_sizes.c
    expect function,partner <<END
MPI_Send    0    200000 200000 20000100000      0           0
MPI_Irecv   0    200000      0           0 200000 20000100000
MPI_Barrier none      1      0           0      0           0
END
    assert_value 1024 "$(profile)" calls function=MPI_Send size=1500
}

@test "one-sided calls are booked at the origin, with the target as partner" {
    count 2 rma.c
    expect function,rank,partner <<END
MPI_Put        0 1     5 5 2000 0    0
MPI_Put        1 0     5 5 2000 0    0
MPI_Get        0 1     5 0    0 5 1000
MPI_Get        1 0     5 0    0 5 1000
MPI_Accumulate 0 1     5 5   20 0    0
MPI_Accumulate 1 0     5 5   20 0    0
MPI_Win_fence  0 none 16 0    0 0    0
MPI_Win_fence  1 none 16 0    0 0    0
END
}

@test "a read counts what the file held, and MPI-IO's own calls do not count" {
    count 2 file_io.c
    diff - <(rows function calls,bytes_sent,bytes_received) <<END
MPI_Barrier 2 0 0
MPI_Comm_rank 2 0 0
MPI_File_close 4 0 0
MPI_File_open 4 0 0
MPI_File_read_at 2 0 12000
MPI_File_write_at_all 2 8000 0
MPI_Finalize 2 0 0
MPI_Get_count 2 0 0
MPI_Init 2 0 0
END
}

@test "calls from an atexit handler count" {
    count 2 finalize_atexit.c
    expect function calls <<END
MPI_Allreduce 4
MPI_Barrier   2
MPI_Finalize  2
END
}

# Prints the functions that the libraries export under the prefix PMPI_, without the P.
exported() { nm -D --defined-only "$@" | awk '$3 ~ /^PMPI_[A-Z][a-z]/ { print substr($3, 2) }' | sort -u; }

@test "every function of the MPI library is wrapped, but for those left alone on purpose" {
    local libraries left_alone
    [[ -z ${AARCH64_BUILD:-} ]] || skip "ldd cannot read a cross-compiled program"
    mapfile -t libraries < <(ldd "$(program "$COUNTING/ring.c")" | awk '$1 ~ /^libmpi(ch|_abi)?\.so/ { print $3 }')
    exported "${libraries[@]}" >theirs
    grep -qx MPI_Send theirs
    left_alone='_(c2f|f2c|c2f08|f082c|f2f08|f082f|toint|fromint)$'
    left_alone+='|^MPI_(Aint_add|Aint_diff|Address|Get_address|Wtime|Wtick|Initialized|Finalized)$'
    assert_equal "$(comm -23 theirs <(exported "$PRELOAD") | grep -Ev "$left_alone")" ""
}

@test "the prototypes in wrappers.def are those of mpi.h" {
    local compile=("$MPICXX" -std=c++17 -w -I. "$COUNTING/prototypes.cpp")
    python3 "$ROOT/scripts/gen_wrappers.py" "$ROOT/wrappers.def" .
    touch declared.h
    "${compile[@]}" -E | grep -oE '\bPMPIX?_\w+ ?\(' | sed -E 's/^P(\w+).*/each(\1,/' >names
    grep -Ff names function_list.h | grep -v MPI_Pcontrol | sed 's/\\$//' >declared.h
    (($(wc -l <declared.h) > 350))
    "${compile[@]}" -fsyntax-only

    sed -i '/MPI_Send,/s/int count/long count/' declared.h
    run ! "${compile[@]}" -fsyntax-only
    assert_contains "$output" MPI_Send
}
