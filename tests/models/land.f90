! An old program on 8 ranks: external routines, and four barriers in its main loop. The ranks have
! ever more land from south to north, and so ever more work in canopy().
! fixed: the land points are shared out. twin: a planet with equal land in each band.
include 'comms.inc'

program land
  use comms
  implicit none
  integer, parameter :: land_points(0:7) = [0, 1, 2, 3, 5, 8, 14, 15]
  integer :: step, points, calls

  call comm_start()
  points = land_points(rank)
  if (switch('fixed')) points = sum(land_points) / ranks
  if (switch('twin')) points = 9
  calls = 0
  do step = 1, 40
    call forcing(calls)
    call comm_barrier()
    call canopy(points, calls)
    call comm_barrier()
    call soil(calls)
    call comm_barrier()
    call rivers(calls)
    call comm_barrier()
  end do
  call comm_stop(real(calls, dp))
end program

subroutine forcing(calls)
  use comms
  integer :: calls
  call usleep(3000)
  calls = calls + 1
end subroutine

subroutine canopy(points, calls)
  use comms
  integer :: points, calls
  call usleep(1000 * points)
  calls = calls + 1
end subroutine

subroutine soil(calls)
  use comms
  integer :: calls
  call usleep(8000)
  calls = calls + 1
end subroutine

subroutine rivers(calls)
  use comms
  integer :: calls
  call usleep(4000)
  calls = calls + 1
end subroutine
