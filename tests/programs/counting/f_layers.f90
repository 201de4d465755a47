! Fortran bindings ask MPI for sizes and ranks themselves, to convert arrays. The program's own
! queries are those in each subroutine: 1 MPI_Comm_size, 1 MPI_Comm_rank and 1 MPI_Cartdim_get.
! 2 ranks. Each collective is called once through each binding, with one integer for each rank.
! test-flags: -fallow-argument-mismatch -w
subroutine with_header()
  implicit none
  include 'mpif.h'
  integer :: grid, types(2), request(1)
  include 'f_layers.inc'
end subroutine

subroutine with_module()
  use mpi
  implicit none
  integer :: grid, types(2), request(1)
  include 'f_layers.inc'
end subroutine

subroutine with_f08()
  use mpi_f08
  implicit none
  type(MPI_Comm) :: grid
  type(MPI_Datatype) :: types(2)
  type(MPI_Request) :: request(1)
  include 'f_layers.inc'
end subroutine

program f_layers
  use mpi
  implicit none
  integer :: ierr
  call MPI_Init(ierr)
  call with_header()
  call with_module()
  call with_f08()
  call MPI_Finalize(ierr)
end program
