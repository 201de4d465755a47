! The exchange of patterns.c through one Fortran binding: -DMPIF_H, -DUSE_MPI or -DMPI_F08.
program bindings
#if defined(MPI_F08)
  use mpi_f08
  implicit none
  character(*), parameter :: name = 'mpi_f08'
  type(MPI_Request) :: request
#elif defined(USE_MPI)
  use mpi
  implicit none
  character(*), parameter :: name = 'use_mpi'
  integer :: request
#else
  implicit none
  include 'mpif.h'
  character(*), parameter :: name = 'mpif.h'
  integer :: request
#endif
  integer, parameter :: steps = 2048
  integer :: batch, step, ierr, sent(1) = 0
  integer, asynchronous :: received(1)
  double precision :: started, best = huge(best)

  call MPI_Init(ierr)
  do batch = 1, 40
    started = MPI_Wtime()
    do step = 1, steps
      call MPI_Irecv(received, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, ierr)
      call MPI_Send(sent, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, ierr)
      call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    end do
    best = min(best, MPI_Wtime() - started)
  end do
  print '(a, 1x, a, f10.1)', 'percall', name, 1d9 * best / (3 * steps)
  call MPI_Finalize(ierr)
end program
