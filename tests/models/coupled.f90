! An atmosphere and an ocean on communicators of their own, in one program of 6 ranks. The ocean has
! twice the work, but only 2 of the ranks. fixed: it gets 4. twin: an ocean that suits its 2.
include 'comms.inc'

module components
  use comms
  implicit none

contains

  subroutine atmosphere_step(comm, members, state)
    integer, intent(in) :: comm, members
    real(dp), intent(inout) :: state
    call usleep(12000 / members)
    state = global_sum(state, comm) / members
  end subroutine

  subroutine ocean_step(comm, members, work, state)
    integer, intent(in) :: comm, members, work
    real(dp), intent(inout) :: state
    call usleep(work / members)
    state = global_sum(state, comm) / members
  end subroutine

  subroutine exchange_fluxes(state)
    real(dp), intent(inout) :: state
    state = global_sum(state) / ranks
  end subroutine

end module

program coupled
  use components
  implicit none
  integer :: oceans, comm, hour, step
  real(dp) :: state
  logical :: is_ocean

  call comm_start()
  oceans = merge(4, 2, switch('fixed'))
  is_ocean = rank >= ranks - oceans
  comm = split_world(merge(1, 0, is_ocean))
  state = rank
  do hour = 1, 25
    do step = 1, 4
      if (is_ocean) then
        call ocean_step(comm, oceans, merge(6000, 24000, switch('twin')), state)
      else
        call atmosphere_step(comm, ranks - oceans, state)
      end if
    end do
    call exchange_fluxes(state)
  end do
  call comm_stop(state)
end program
