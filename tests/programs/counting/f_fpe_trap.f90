! With floating-point traps on, any 0/0 or x/0 in the statistics is fatal.
! test-flags: -ffpe-trap=invalid,zero,overflow
! 3 ranks, rank 2 never communicates. MPI_Send and MPI_Recv: 5 calls, 0 B, 0->1.
program f_fpe_trap
  use mpi
  implicit none
  integer :: rank, i, ierr, status(MPI_STATUS_SIZE)
  double precision :: x(1) = 0

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  do i = 1, 5
    if (rank == 0) call MPI_Send(x, 0, MPI_DOUBLE_PRECISION, 1, i, MPI_COMM_WORLD, ierr)
    if (rank == 1) then
      call MPI_Recv(x, 0, MPI_DOUBLE_PRECISION, 0, MPI_ANY_TAG, MPI_COMM_WORLD, status, ierr)
      if (status(MPI_TAG) /= i) error stop 'tag'
    end if
  end do
  call MPI_Finalize(ierr)
  if (rank == 0) print '(a)', 'ok'
end program
