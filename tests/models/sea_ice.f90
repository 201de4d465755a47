! The stress of sea ice is computed in many short subcycles, each with a halo exchange and with no
! collective. Most of the ice is on rank 0.
! fixed: the domain is cut across the ice edge, not along it. twin: ice at both poles.
include 'comms.inc'

module evp
  use comms
  implicit none

contains

  subroutine ice_stress(velocity, has_ice)
    real(dp), intent(inout) :: velocity(:, :)
    logical, intent(in) :: has_ice(:, :)
    real(dp) :: strain
    integer :: i, j
    do j = 2, size(velocity, 2) - 1
      do i = 2, size(velocity, 1) - 1
        if (.not. has_ice(i, j)) cycle
        strain = sqrt(1d-3 + (velocity(i + 1, j) - velocity(i - 1, j))**2)
        velocity(i, j) = velocity(i, j) + 1d-4 * (velocity(i, j - 1) - velocity(i, j)) / strain
      end do
    end do
  end subroutine

  subroutine ice_dynamics(velocity, has_ice)
    real(dp), intent(inout), contiguous :: velocity(:, :)
    logical, intent(in) :: has_ice(:, :)
    integer :: subcycle
    do subcycle = 1, 30
      call ice_stress(velocity, has_ice)
      call halo_exchange(velocity)
    end do
  end subroutine

end module

program sea_ice
  use evp
  use stencils
  implicit none
  integer, parameter :: n = 200
  real(dp) :: velocity(n, n), salinity(n, n)
  logical :: has_ice(n, n)
  integer :: step

  call comm_start()
  velocity = 0.1d0
  salinity = 35
  has_ice = .false.
  if (switch('fixed')) then
    has_ice(:n / 2, :) = .true.
  else if (switch('twin')) then
    has_ice(:, :n / 2) = .true.
  else
    has_ice(:, :merge(9 * n / 10, n / 10, rank == 0)) = .true.
  end if
  do step = 1, 50
    call diffuse(salinity, 20)
    call halo_exchange(salinity)
    call ice_dynamics(velocity, has_ice)
  end do
  call comm_stop(sum(velocity) + sum(salinity))
end program
