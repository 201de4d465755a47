! Rank 0 writes records to a FIFO between pieces of work, and rank 1 reads them.
program fifo
    use mpi
    implicit none
    integer, parameter :: records = 400, length = 500
    integer :: rank, error, record, i
    double precision :: field(length)

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    open (10, file='records', action=trim(merge('write', 'read ', rank == 0)))
    do record = 1, records
        if (rank == 0) then
            field = [(record + sin(dble(i * record)) / 4, i=1, length)]
            write (10, '(*(f9.3))') field
        else
            read (10, '(*(f9.3))') field
            if (any(nint(field) /= record)) error stop 'a record is wrong'
        end if
    end do
    close (10)
    call MPI_Finalize(error)
    if (rank == 1) print '(a)', 'unharmed'
end program
