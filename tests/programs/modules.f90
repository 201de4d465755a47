! Calls MPI from a private routine of a module, through a wrapper of the user's own.
module comms
  use mpi
  implicit none
contains
  subroutine synchronise(error)
    integer, intent(inout) :: error
    call MPI_Barrier(MPI_COMM_WORLD, error) ! wraps
    if (error /= 0) stop 1
  end subroutine
end module

module chemistry
  use comms
  implicit none
  private
  public :: step
contains
  subroutine step()
    call react()
  end subroutine

  subroutine react()
    integer :: error
    error = 0
    call synchronise(error) ! reacts
    if (error /= 0) stop 1
  end subroutine
end module

program model
  use mpi
  use chemistry
  implicit none
  integer :: error
  call MPI_Init(error)
  call step()
  call MPI_Finalize(error)
end program
