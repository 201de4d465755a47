! Fortran's input and output. It prints the seconds that it took over each routine.
!   records cached SECONDS        each kind of statement for so long, on files of its own
!   records turns                 writes to two files by turns
!   records brief                 the same, a number at a time and unformatted
!   records slow TEXT BINARY      reads those two files to their ends
! test-flags: -fno-inline
program records
    use mpi
    implicit none
    character(len=4096) :: mode, first, second
    double precision :: seconds, started, field(20000), square(200, 200)
    integer :: error, counts(20000)

    call MPI_Init(error)
    call get_command_argument(1, mode)
    call get_command_argument(2, first)
    call get_command_argument(3, second)
    call random_number(field)
    counts = 123456
    square = 1
    started = now()
    if (mode == 'cached') then
        read (first, *) seconds
        call write_text(); call lap('write_text')
        call read_text(); call lap('read_text')
        call write_records(); call lap('write_records')
        call multiply(); call lap('multiply')
    else if (mode == 'turns') then
        call take_turns(); call lap('take_turns')
    else if (mode == 'brief') then
        call take_brief_turns(); call lap('take_brief_turns')
    else
        call read_table(); call lap('read_table')
        call read_binary(); call lap('read_binary')
    end if
    call MPI_Finalize(error)

contains

    double precision function now()
        integer(kind=8) :: ticks, rate
        call system_clock(ticks, rate)
        now = dble(ticks) / dble(rate)
    end function

    subroutine lap(routine)
        character(len=*), intent(in) :: routine
        print '(a, 1x, f0.6)', routine, now() - started
        started = now()
    end subroutine

    ! Another file is open all the while, and is not the one.
    subroutine write_text()
        open (11, file='idle.log')
        open (10, file='field.txt')
        do while (now() < started + seconds)
            write (10, '(5es24.15)') field
        end do
        close (10)
    end subroutine

    subroutine read_text()
        open (10, file='counts.txt')
        write (10, '(10i8)') counts
        do while (now() < started + seconds)
            rewind (10)
            read (10, '(10i8)') counts
        end do
        close (10)
        close (11)
    end subroutine

    subroutine write_records()
        integer :: i
        open (10, file='records.bin', form='unformatted')
        do while (now() < started + seconds)
            do i = 1, size(field)
                write (10) counts(i), field(i)
            end do
        end do
        close (10)
    end subroutine

    ! The same library, in a loop that prints too.
    subroutine multiply()
        open (10, file='norms.txt')
        do while (now() < started + seconds)
            square = matmul(square, square) / size(square, 1)
            write (10, *) square(1, 1)
        end do
        close (10)
    end subroutine

    ! Both files move on between any two samples.
    subroutine take_turns()
        integer :: rain, turn
        open (10, file='wind.txt')
        open (newunit=rain, file='rain.txt')
        do turn = 1, 3000
            call write_wind(10)
            call write_rain(rain)
        end do
    end subroutine

    subroutine write_wind(unit)
        integer, intent(in) :: unit
        write (unit, '(5es24.15)') field(:500)
    end subroutine

    subroutine write_rain(unit)
        integer, intent(in) :: unit
        write (unit, *) field(:500)
    end subroutine

    subroutine take_brief_turns()
        open (10, file='wind.txt', access='direct', recl=8)
        open (11, file='rain.txt', access='stream')
        do while (now() < started + 2)
            call put_wind()
            call put_rain()
        end do
    end subroutine

    subroutine put_wind()
        integer :: i
        do i = 1, 2000
            write (10, rec=i) field(i)
        end do
    end subroutine

    subroutine put_rain()
        integer :: i
        do i = 1, 2000
            write (11) field(i)
        end do
    end subroutine

    subroutine read_table()
        open (10, file=first, action='read')
        do
            read (10, *, iostat=error) field(1)
            if (error /= 0) exit
        end do
        close (10)
    end subroutine

    subroutine read_binary()
        open (10, file=second, action='read', form='unformatted', access='stream')
        do
            read (10, iostat=error) field(:100)
            if (error /= 0) exit
        end do
        close (10)
    end subroutine
end program
