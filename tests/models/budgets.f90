! check_extremes() asks for the largest value of each level of each tracer in a reduction of its own.
! fixed: one reduction for all. twin: the check is made only now and then.
include 'comms.inc'

module diagnostics
  use comms
  implicit none

contains

  subroutine check_extremes(tracers, at_once)
    real(dp), intent(in) :: tracers(:, :)
    logical, intent(in) :: at_once
    real(dp) :: largest(size(tracers, 2))
    integer :: level
    largest = maxval(tracers, 1)
    if (at_once) then
      call global_max(largest)
    else
      do level = 1, size(largest)
        call global_max(largest(level:level))
      end do
    end if
    if (any(largest > 2)) error stop 'too much tracer'
  end subroutine

end module

program budgets
  use diagnostics
  use stencils
  implicit none
  real(dp) :: tracers(12, 5000)
  integer :: step

  call comm_start()
  tracers = 1
  do step = 1, 600
    call halo_exchange(tracers)
    call diffuse(tracers, 10)
    if (mod(step, 100) == 0 .or. .not. switch('twin')) call check_extremes(tracers, switch('fixed'))
  end do
  call comm_stop(sum(tracers))
end program
