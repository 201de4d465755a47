! Even work, which is slow only if its ranks lack cores of their own. It has no switch of its own.
include 'comms.inc'

program shallow_water
  use stencils
  implicit none
  real(dp) :: height(200, 200), mass
  integer :: step

  call comm_start()
  height = 100
  do step = 1, 60
    call halo_exchange(height)
    call diffuse(height, 40)
    mass = global_sum(sum(height))
  end do
  call comm_stop(mass)
end program
