! Under an error handler of the program's, all ranks write a file together. With an argument, a send
! then fails, and the handler makes a reduction.
program f_talking_handler
  implicit none
  include 'mpif.h'
  external :: agree
  integer :: handler, file, error
  call MPI_Init(error)
  call MPI_Comm_create_errhandler(agree, handler, error)
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler, error)
  call MPI_File_open(MPI_COMM_WORLD, 'shared', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, &
                     file, error)
  call MPI_File_write_all(file, handler, 1, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call MPI_File_close(file, error)
  if (command_argument_count() > 0) call MPI_Send(file, 1, MPI_INTEGER, 0, -5, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program

subroutine agree(comm, code)
  implicit none
  include 'mpif.h'
  integer :: comm, code, worst, error
  call MPI_Allreduce(code, worst, 1, MPI_INTEGER, MPI_MAX, comm, error)
end subroutine
