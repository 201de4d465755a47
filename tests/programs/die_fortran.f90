! After 10 reductions on each rank, rank 1 stops, or with the argument "trap" divides by zero.
! test-flags: -ffpe-trap=zero
program die_fortran
  use mpi
  implicit none
  integer :: rank, total, i, ierr
  real, volatile :: zero = 0
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  do i = 1, 10
    call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
  end do
  if (rank == 1) then
    call sleep(1)
    if (command_argument_count() > 0) print *, 1 / zero
    stop 5
  end if
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  call MPI_Finalize(ierr)
end program
