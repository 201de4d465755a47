! Uses each call of the Fortran module. test-flags: -ldl
include 'mpiprof.f90'

program marks
  use mpi
  use mpiprof
  implicit none
  character(len=20) :: padded = 'solver'
  integer :: error

  call MPI_Init(error)
  call mpiprof_begin(padded)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call mpiprof_flops(1)
  call mpiprof_flops(5000000000_8)
  call mpiprof_flops(20d0)
  call mpiprof_suspend('solver')
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call mpiprof_resume('solver')
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call mpiprof_end('solver')
  call MPI_Finalize(error)
end program
