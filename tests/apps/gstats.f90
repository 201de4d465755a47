! Uses fiat's timers in the ways that ectrans does not. test-flags: -fopenmp
program timers
  use mpi
  implicit none
  integer, parameter :: start = 0, finish = 1, suspend = 2, resume = 3
  integer :: error

  call gstats(1, start)
  call gstats_label(1, '   ', 'WHOLE     -  open   before MPI_Init')
  call MPI_Init(error)
  call gstats_label(2, 'MPL', 'FIRST')

  call gstats(2, start)
  call barriers(1)
  call gstats(3, start)
  call barriers(2)
  call gstats(2, finish)
  call barriers(4)
  call gstats(3, suspend)
  call barriers(8)
  call gstats(3, resume)
  call barriers(16)
  call gstats(3, finish)
  call gstats_label(3, '   ', 'OVERLAPPING - and labelled only after its last use')

  !$omp parallel num_threads(3)
  call gstats(4, start)
  call gstats(4, finish)
  !$omp end parallel

  call MPI_Finalize(error)
  call gstats(1, finish)

contains

  subroutine barriers(count)
    integer, intent(in) :: count
    integer :: i
    do i = 1, count
      call MPI_Barrier(MPI_COMM_WORLD, error)
    end do
  end subroutine
end program
