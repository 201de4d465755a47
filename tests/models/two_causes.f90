! photolysis() is heavy on rank 0 and sedimentation() on rank 1, and both end at one global sum that
! is no thin wrapper. Over the run the ranks compute almost equally long.
! fixed, fixed_second: the cells of the one, or of the other, are shared out. twin: both are even.
include 'comms.inc'

module chemistry
  use comms
  implicit none

contains

  subroutine photolysis(ozone)
    real(dp), intent(inout) :: ozone(:)
    integer :: cell, substep
    do cell = 1, size(ozone)
      do substep = 1, 50
        ozone(cell) = ozone(cell) + 0.01d0 * (exp(-ozone(cell)) - ozone(cell))
      end do
    end do
  end subroutine

  subroutine sedimentation(dust)
    real(dp), intent(inout) :: dust(:)
    integer :: cell, substep
    do cell = 1, size(dust)
      do substep = 1, 50
        dust(cell) = dust(cell) + 0.01d0 * (exp(-2 * dust(cell)) - dust(cell))
      end do
    end do
  end subroutine

  subroutine fix_mass(tracer)
    real(dp), intent(inout) :: tracer(:)
    tracer = tracer * ranks * size(tracer) / global_sum(sum(tracer))
  end subroutine

  subroutine gas_phase(ozone, sunlit)
    real(dp), intent(inout) :: ozone(:)
    integer, intent(in) :: sunlit
    call photolysis(ozone(:sunlit))
    call fix_mass(ozone)
    ozone(1) = 1
  end subroutine

  subroutine aerosols(dust, dusty)
    real(dp), intent(inout) :: dust(:)
    integer, intent(in) :: dusty
    call sedimentation(dust(:dusty))
    call fix_mass(dust)
    dust(1) = 1
  end subroutine

end module

program two_causes
  use chemistry
  use stencils
  implicit none
  integer, parameter :: cells = 8000
  real(dp) :: ozone(cells), dust(cells), wind(100, 100)
  integer :: step, sunlit, dusty

  call comm_start()
  sunlit = merge(cells, 400, rank == 0)
  dusty = merge(400, 3 * cells / 4, rank == 0)
  if (switch('twin') .or. switch('fixed')) sunlit = (cells + 400) / 2
  if (switch('twin') .or. switch('fixed_second')) dusty = (3 * cells / 4 + 400) / 2
  ozone = 1
  dust = 1
  wind = 5
  do step = 1, 130
    call diffuse(wind, 20)
    call halo_exchange(wind)
    call gas_phase(ozone, sunlit)
    call aerosols(dust, dusty)
  end do
  call comm_stop(sum(ozone) + sum(dust) + sum(wind))
end program
