! Under an error handler that returns, a send of 8 bytes fails and one of 4 succeeds. 1 rank.
program f_handler
  implicit none
  include 'mpif.h'
  external :: carry_on
  integer :: handler, error, numbers(2), got
  numbers = 0
  call MPI_Init(error)
  call MPI_Comm_create_errhandler(carry_on, handler, error)
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler, error)
  call MPI_Send(numbers, 2, MPI_INTEGER, 0, -5, MPI_COMM_WORLD, error)
  call MPI_Sendrecv(numbers, 1, MPI_INTEGER, 0, 0, got, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, &
                    MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program

subroutine carry_on(comm, code)
  implicit none
  include 'mpif.h'
  integer :: comm, code, class, error
  call MPI_Error_class(code, class, error)
  if (comm == MPI_COMM_WORLD .and. class == MPI_ERR_TAG) print '(a)', 'the handler got its error'
end subroutine
