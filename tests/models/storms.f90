! A squall line crosses the domain again and again, so deep_convection() is heavy on each rank in turn.
! fixed: the columns are dealt out in turn. twin: showers all over the domain.
include 'comms.inc'

module moist
  use comms
  implicit none

contains

  subroutine deep_convection(humidity)
    real(dp), intent(inout) :: humidity(:)
    real(dp) :: parcel
    integer :: plume, level
    do plume = 1, 60
      parcel = humidity(1)
      do level = 2, size(humidity)
        parcel = parcel + (humidity(level) - parcel) * tanh(parcel / plume)
        humidity(level) = humidity(level) + 1d-6 * parcel
      end do
    end do
  end subroutine

  subroutine check_courant(wind)
    real(dp), intent(in) :: wind(:, :)
    real(dp) :: fastest(1)
    fastest = maxval(wind)
    call global_max(fastest)
    if (fastest(1) > 1d3) error stop 'unstable'
  end subroutine

end module

program storms
  use moist
  use stencils
  implicit none
  integer, parameter :: levels = 40, columns = 600, width = 80
  real(dp) :: humidity(levels, columns), wind(levels, columns)
  integer :: step, j, place
  logical :: is_dealt, has_showers

  call comm_start()
  is_dealt = switch('fixed')
  has_showers = switch('twin')
  humidity = 0.5d0
  wind = 10
  do step = 1, 200
    call halo_exchange(wind)
    call diffuse(wind, 25)
    do j = 1, columns
      place = merge((j - 1) * ranks + rank, rank * columns + j - 1, is_dealt)
      if (has_showers) place = place * width
      if (modulo(place - 97 * step, ranks * columns) < width) call deep_convection(humidity(:, j))
    end do
    call check_courant(wind)
  end do
  call comm_stop(sum(humidity))
end program
