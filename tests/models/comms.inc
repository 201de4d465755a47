! The layer between the Fortran models and MPI. As in most models, nothing else calls MPI.
module comms
  use iso_c_binding, only: c_int
  use mpi
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: rank, ranks
  real(dp), private :: started

  ! Stands for work in the models that have more ranks than a test machine has cores.
  interface
    subroutine usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value :: microseconds
    end subroutine
  end interface

contains

  ! Whether the word is on the command line.
  logical function switch(word)
    character(*), intent(in) :: word
    character(200) :: line
    call get_command_argument(1, line)
    switch = line == word
  end function

  subroutine comm_start()
    integer :: error
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call comm_barrier()
    started = MPI_Wtime()
  end subroutine

  ! The checksum keeps the compiler from dropping any work.
  subroutine comm_stop(checksum)
    real(dp), intent(in) :: checksum
    integer :: error
    call comm_barrier()
    if (rank == 0) print '(a, f9.4, es12.3)', 'seconds', MPI_Wtime() - started, checksum
    call MPI_Finalize(error)
  end subroutine

  subroutine comm_barrier()
    integer :: error
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end subroutine

  ! In the order of the ranks, so that the result does not depend on the MPI.
  real(dp) function global_sum(part, comm)
    real(dp), intent(in) :: part
    integer, intent(in), optional :: comm
    real(dp) :: parts(ranks)
    integer :: members, group, error
    group = MPI_COMM_WORLD
    if (present(comm)) group = comm
    call MPI_Comm_size(group, members, error)
    call MPI_Allgather(part, 1, MPI_DOUBLE_PRECISION, parts, 1, MPI_DOUBLE_PRECISION, group, error)
    global_sum = sum(parts(:members))
  end function

  subroutine global_max(values)
    real(dp), intent(inout) :: values(:)
    integer :: error
    call MPI_Allreduce(MPI_IN_PLACE, values, size(values), MPI_DOUBLE_PRECISION, MPI_MAX, &
                       MPI_COMM_WORLD, error)
  end subroutine

  ! Fills the first and the last column from the neighbours in a ring.
  subroutine halo_exchange(field)
    real(dp), intent(inout), contiguous, asynchronous :: field(:, :)
    integer :: requests(4), rows, last, west, east, error
    rows = size(field, 1)
    last = size(field, 2)
    west = modulo(rank - 1, ranks)
    east = modulo(rank + 1, ranks)
    call MPI_Irecv(field(:, 1), rows, MPI_DOUBLE_PRECISION, west, 1, MPI_COMM_WORLD, requests(1), error)
    call MPI_Irecv(field(:, last), rows, MPI_DOUBLE_PRECISION, east, 2, MPI_COMM_WORLD, requests(2), error)
    call MPI_Isend(field(:, last - 1), rows, MPI_DOUBLE_PRECISION, east, 1, MPI_COMM_WORLD, requests(3), error)
    call MPI_Isend(field(:, 2), rows, MPI_DOUBLE_PRECISION, west, 2, MPI_COMM_WORLD, requests(4), error)
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE, error)
  end subroutine

  subroutine gather_field(part, whole)
    real(dp), intent(in), contiguous :: part(:, :)
    real(dp), intent(out), contiguous :: whole(:, :)
    integer :: error
    call MPI_Gather(part, size(part), MPI_DOUBLE_PRECISION, whole, size(part), MPI_DOUBLE_PRECISION, &
                    0, MPI_COMM_WORLD, error)
  end subroutine

  subroutine broadcast(number)
    real(dp), intent(inout) :: number
    integer :: error
    call MPI_Bcast(number, 1, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
  end subroutine

  subroutine transpose_field(from, to)
    real(dp), intent(in), contiguous :: from(:, :)
    real(dp), intent(out), contiguous :: to(:, :)
    integer :: error
    call MPI_Alltoall(from, size(from) / ranks, MPI_DOUBLE_PRECISION, to, size(from) / ranks, &
                      MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, error)
  end subroutine

  integer function split_world(colour)
    integer, intent(in) :: colour
    integer :: error
    call MPI_Comm_split(MPI_COMM_WORLD, colour, rank, split_world, error)
  end function

end module

! Finite differences that several of the models need.
module stencils
  use comms
  implicit none

contains

  subroutine diffuse(field, sweeps)
    real(dp), intent(inout) :: field(:, :)
    integer, intent(in) :: sweeps
    integer :: sweep, i, j
    do sweep = 1, sweeps
      do j = 2, size(field, 2) - 1
        do i = 2, size(field, 1) - 1
          field(i, j) = (field(i - 1, j) + field(i + 1, j) + field(i, j - 1) + field(i, j + 1) &
                         + 4 * field(i, j)) / 8
        end do
      end do
    end do
  end subroutine

end module
