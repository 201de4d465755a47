! An atmosphere in which shortwave() works only where the sun is up, which is mostly on rank 1.
! fixed: the physics' columns are dealt out in turn. twin: the day side is split between the ranks.
include 'comms.inc'

module physics
  use comms
  implicit none

contains

  subroutine shortwave(column, height_of_sun)
    real(dp), intent(inout) :: column(:)
    real(dp), intent(in) :: height_of_sun
    real(dp) :: flux
    integer :: band, level
    do band = 1, 14
      flux = height_of_sun
      do level = 1, size(column)
        flux = flux * exp(-1d-3 * band * flux / height_of_sun)
        column(level) = column(level) + 1d-6 * flux
      end do
    end do
  end subroutine

  subroutine longwave(column)
    real(dp), intent(inout) :: column(:)
    real(dp) :: flux
    integer :: band, level
    do band = 1, 4
      flux = 0
      do level = size(column), 1, -1
        flux = sqrt(flux + 5.67d-8 * column(level)**4 / band)
        column(level) = column(level) - 1d-7 * flux
      end do
    end do
  end subroutine

  subroutine run_physics(temperature, longitudes, noon)
    real(dp), intent(inout) :: temperature(:, :)
    real(dp), intent(in) :: longitudes(:), noon
    integer :: j
    do j = 1, size(longitudes)
      call longwave(temperature(:, j))
      if (cos(longitudes(j) - noon) > 0) call shortwave(temperature(:, j), cos(longitudes(j) - noon))
    end do
  end subroutine

end module

program atmosphere
  use physics
  use stencils
  implicit none
  integer, parameter :: levels = 60, columns = 400
  real(dp), parameter :: pi = acos(-1d0)
  real(dp) :: temperature(levels, columns), longitudes(columns), noon, energy
  integer :: step, j

  call comm_start()
  temperature = 280
  longitudes = [(rank * columns + j - 0.5d0, j = 1, columns)]
  if (switch('fixed')) longitudes = [((j - 1) * ranks + rank + 0.5d0, j = 1, columns)]
  longitudes = 2 * pi * longitudes / (ranks * columns)
  noon = merge(pi, 1.4d0 * pi, switch('twin'))
  do step = 1, 190
    call halo_exchange(temperature)
    call diffuse(temperature, 12)
    call run_physics(temperature, longitudes, noon)
    energy = global_sum(sum(temperature))
  end do
  call comm_stop(energy)
end program
