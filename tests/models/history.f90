! Every few steps the root gathers a field and interpolates it to pressure levels for a history file.
! fixed: each rank interpolates its own part first. twin: the field is kept on model levels.
include 'comms.inc'

module output
  use comms
  implicit none

contains

  subroutine to_pressure_levels(field)
    real(dp), intent(inout) :: field(:, :)
    real(dp) :: pressure
    integer :: j, level, iteration
    do j = 1, size(field, 2)
      do level = 1, size(field, 1)
        pressure = 1
        do iteration = 1, 25
          pressure = 1 + log(pressure + field(level, j) / level)
        end do
        field(level, j) = pressure
      end do
    end do
  end subroutine

  real(dp) function write_history(field) result(written)
    real(dp), intent(in) :: field(:, :)
    real(dp) :: part(size(field, 1), size(field, 2)), whole(size(field, 1), ranks * size(field, 2))
    part = field
    if (switch('fixed')) call to_pressure_levels(part)
    call gather_field(part, whole)
    if (rank == 0) then
      if (switch('planted')) call to_pressure_levels(whole)
      written = sum(whole)
    end if
    call broadcast(written)
  end function

end module

program history
  use output
  use stencils
  implicit none
  real(dp) :: temperature(50, 500), written
  integer :: step

  call comm_start()
  temperature = 250
  do step = 1, 220
    call diffuse(temperature, 25)
    call halo_exchange(temperature)
    if (mod(step, 5) == 0) written = write_history(temperature)
  end do
  call comm_stop(written)
end program
