! One ESMF component, run three times, with a trace region around its barrier.
module atmosphere
  use ESMF
  implicit none
contains
  subroutine set_services(component, status)
    type(ESMF_GridComp) :: component
    integer, intent(out) :: status
    call ESMF_GridCompSetEntryPoint(component, ESMF_METHOD_INITIALIZE, step, rc=status)
    call ESMF_GridCompSetEntryPoint(component, ESMF_METHOD_RUN, step, rc=status)
  end subroutine

  subroutine step(component, imports, exports, clock, status)
    type(ESMF_GridComp) :: component
    type(ESMF_State) :: imports, exports
    type(ESMF_Clock) :: clock
    integer, intent(out) :: status
    type(ESMF_VM) :: machine
    call ESMF_GridCompGet(component, vm=machine)
    call ESMF_TraceRegionEnter('halo  ', rc=status)
    call ESMF_VMBarrier(machine)
    call ESMF_TraceRegionExit('halo', rc=status)
  end subroutine
end module

program coupled
  use atmosphere
  implicit none
  type(ESMF_GridComp) :: component
  integer :: i
  call ESMF_Initialize()
  component = ESMF_GridCompCreate(name='ATM')
  call ESMF_GridCompSetServices(component, set_services)
  call ESMF_GridCompInitialize(component)
  do i = 1, 3
    call ESMF_GridCompRun(component)
  end do
  call ESMF_Finalize()
end program
