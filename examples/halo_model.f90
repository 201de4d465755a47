! A toy atmosphere for `make demo` and docs/tutorial.md. Every step, each rank swaps halos with its
! neighbours, diffuses a tracer, runs chemistry and checks the global mass.
!
! Chemistry takes more iterations in sunlight. By default each rank holds a band of longitudes, so
! some have all the daylight. With the argument `latitudes`, each has both day and night.
module atmosphere
  use mpi_f08
  implicit none
  integer, parameter :: dp = kind(1d0), points = 240 ! of longitude, and of latitude
  integer :: rank, ranks, width
  real(dp), allocatable :: tracer(:, :) ! along the rank's band, and across it
  logical, allocatable :: sunlit(:, :)

contains

  subroutine initialise(by_latitude)
    logical, intent(in) :: by_latitude
    integer :: i, j, first, longitude, latitude
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    first = rank*points/ranks
    width = (rank + 1)*points/ranks - first
    allocate (tracer(points, 0:width + 1), sunlit(points, width))
    do j = 1, width
      do i = 1, points
        longitude = merge(i, first + j, by_latitude)
        latitude = merge(first + j, i, by_latitude)
        tracer(i, j) = 1 + 0.5_dp*sin(0.05_dp*latitude)*cos(0.1_dp*longitude)
        sunlit(i, j) = longitude > points/2
      end do
    end do
  end subroutine

  subroutine exchange_halos()
    real(dp), asynchronous :: sent(points, 2), received(points, 2)
    type(MPI_Request) :: requests(4)
    integer :: before, after
    before = modulo(rank - 1, ranks)
    after = modulo(rank + 1, ranks)
    sent = tracer(:, [1, width])
    call MPI_Irecv(received(:, 1), points, MPI_DOUBLE_PRECISION, before, 1, MPI_COMM_WORLD, requests(1))
    call MPI_Irecv(received(:, 2), points, MPI_DOUBLE_PRECISION, after, 2, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(sent(:, 1), points, MPI_DOUBLE_PRECISION, before, 2, MPI_COMM_WORLD, requests(3))
    call MPI_Isend(sent(:, 2), points, MPI_DOUBLE_PRECISION, after, 1, MPI_COMM_WORLD, requests(4))
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
    tracer(:, [0, width + 1]) = received
  end subroutine

  subroutine diffuse()
    tracer(:, 1:width) = 0.6_dp*tracer(:, 1:width) &
                         + 0.1_dp*(tracer(:, 0:width - 1) + tracer(:, 2:width + 1)) &
                         + 0.1_dp*(cshift(tracer(:, 1:width), -1) + cshift(tracer(:, 1:width), 1))
  end subroutine

  subroutine chemistry()
    integer :: i, j, iteration
    do j = 1, width
      do i = 1, points
        do iteration = 1, merge(18, 6, sunlit(i, j))
          tracer(i, j) = tracer(i, j) + 1e-5_dp*(exp(1 - tracer(i, j)) - tracer(i, j))
        end do
      end do
    end do
  end subroutine

  real(dp) function total_mass()
    real(dp) :: local_mass
    local_mass = sum(tracer(:, 1:width))
    call MPI_Allreduce(local_mass, total_mass, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  end function
end module

program halo_model
  use atmosphere
  implicit none
  character(16) :: bands
  integer :: step
  real(dp) :: mass

  call MPI_Init()
  call get_command_argument(1, bands)
  call initialise(by_latitude=bands == 'latitudes')
  do step = 1, 450
    call exchange_halos()
    call diffuse()
    call chemistry()
    mass = total_mass()
    if (rank == 0 .and. mod(step, 150) == 0) print '(a, i4, a, f12.3)', 'step', step, '  mass', mass
  end do
  call MPI_Finalize()
end program
