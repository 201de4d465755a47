! A Fortran model whose routines take no arguments, so that the compiler ends them with a jump into
! the runtime. In each step radiation is serial for 30 ms; the first of three threads is then in
! chemistry for 60 ms, and the others for 10 ms.
! test-flags: -fopenmp -fno-inline
module physics
    use omp_lib
    implicit none
    interface
        subroutine usleep(microseconds) bind(c)
            integer, value :: microseconds
        end subroutine
    end interface
    integer, volatile :: done = 0
contains
    subroutine radiation()
        call usleep(30000)
        done = done + 1
    end subroutine

    subroutine chemistry()
        integer :: column
        !$omp parallel do
        do column = 1, 3
            call usleep(merge(60000, 10000, column == 1))
        end do
    end subroutine
end module

program model
    use mpi
    use physics
    implicit none
    integer :: provided, error, step
    call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, error)
    do step = 1, 20
        call radiation()
        call chemistry()
        call MPI_Barrier(MPI_COMM_WORLD, error)
    end do
    call MPI_Finalize(error)
end program
