! The Fortran row of regions.c.
subroutine fortran_pair() bind(c)
  use mpiprof
  implicit none
  call mpiprof_begin('dynamical core')
  call mpiprof_end('dynamical core')
end subroutine
