! Regions for mpiprof, from Fortran. Compile this file with the program, and add -ldl before
! glibc 2.34. Without the profiler the calls do nothing. See mpiprof.h for their meaning.
!
!     use mpiprof
!     call mpiprof_begin('dynamics')
!     ...
!     call mpiprof_end('dynamics')
module mpiprof
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: mpiprof_begin, mpiprof_end, mpiprof_suspend, mpiprof_resume, mpiprof_flops

  integer(c_int), parameter :: do_begin = 0, do_end = 1, do_suspend = 2, do_resume = 3, do_flops = 4

  interface mpiprof_flops
    module procedure flops_int32, flops_int64, flops_double
  end interface

  abstract interface
    subroutine mark_function(action, name, amount) bind(c)
      import :: c_int, c_char, c_int64_t
      integer(c_int), value :: action
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: amount
    end subroutine
  end interface

  interface
    type(c_funptr) function dlsym(handle, name) bind(c, name='dlsym')
      import :: c_funptr, c_ptr, c_char
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: name(*)
    end function
  end interface

  ! Threads that look at the same time store the same values.
  type(c_funptr), volatile, save :: found = c_null_funptr
  logical, volatile, save :: absent = .false.

contains

  subroutine mark(action, name, amount)
    integer(c_int), value :: action
    character(len=*), intent(in) :: name
    integer(c_int64_t), value :: amount
    procedure(mark_function), pointer :: profiler
    type(c_funptr) :: address
    if (absent) return
    address = found
    if (.not. c_associated(address)) then
      address = dlsym(c_null_ptr, 'mpiprof_mark' // c_null_char)
      found = address
      absent = .not. c_associated(address)
      if (.not. c_associated(address)) return
    end if
    call c_f_procpointer(address, profiler)
    call profiler(action, name, amount)
  end subroutine

  subroutine mpiprof_begin(name)
    character(len=*), intent(in) :: name
    call mark(do_begin, name, len_trim(name, c_int64_t))
  end subroutine

  subroutine mpiprof_end(name)
    character(len=*), intent(in) :: name
    call mark(do_end, name, len_trim(name, c_int64_t))
  end subroutine

  subroutine mpiprof_suspend(name)
    character(len=*), intent(in) :: name
    call mark(do_suspend, name, len_trim(name, c_int64_t))
  end subroutine

  subroutine mpiprof_resume(name)
    character(len=*), intent(in) :: name
    call mark(do_resume, name, len_trim(name, c_int64_t))
  end subroutine

  subroutine flops_int64(count)
    integer(c_int64_t), intent(in) :: count
    if (count > 0) call mark(do_flops, ' ', count)
  end subroutine

  subroutine flops_int32(count)
    integer(c_int32_t), intent(in) :: count
    call flops_int64(int(count, c_int64_t))
  end subroutine

  subroutine flops_double(count)
    real(c_double), intent(in) :: count
    call flops_int64(int(count, c_int64_t))
  end subroutine
end module
