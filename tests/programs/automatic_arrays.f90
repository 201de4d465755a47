! One call path whose frames have a different size in each of 20000 calls. 1 rank.
module work
  use mpi
  implicit none
contains
  subroutine inner(n)
    integer, intent(in) :: n
    real(8) :: field(n)
    integer :: ierr
    field = 1
    call MPI_Allreduce(MPI_IN_PLACE, field, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierr)
    if (sum(field) < 0) stop 1
  end subroutine

  subroutine outer(n)
    integer, intent(in) :: n
    real(8) :: column(n)
    column = 2
    call inner(mod(7 * n, 1000) + 1)
    if (dot_product(column, column) < 0) stop 1
  end subroutine
end module

! test-flags: -fstack-arrays -fno-inline
program automatic_arrays
  use work
  implicit none
  integer :: n, ierr
  call MPI_Init(ierr)
  do n = 1, 20000
    call outer(n)
  end do
  call MPI_Finalize(ierr)
end program
