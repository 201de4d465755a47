! A toy atmosphere for `make demo`. Each rank holds a band of longitudes. Every step it swaps halos
! with its neighbours, diffuses a tracer, runs chemistry and checks the global mass.
!
! Chemistry takes more iterations in sunlight, and the sun stands over the last rank. The others
! wait for it in total_mass: mpiprof should find that, and point back to the chemistry.
module atmosphere
  use mpi_f08
  implicit none
  integer, parameter :: dp = kind(1d0), latitudes = 360, longitudes = 90
  integer :: rank, ranks
  real(dp) :: tracer(latitudes, 0:longitudes + 1)

contains

  subroutine initialise()
    integer :: i, j
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    do concurrent(i=1:latitudes, j=0:longitudes + 1)
      tracer(i, j) = 1 + 0.5_dp*sin(0.05_dp*i)*cos(0.1_dp*(rank*longitudes + j))
    end do
  end subroutine

  subroutine exchange_halos()
    real(dp), asynchronous :: sent(latitudes, 2), received(latitudes, 2)
    type(MPI_Request) :: requests(4)
    integer :: west, east
    west = modulo(rank - 1, ranks)
    east = modulo(rank + 1, ranks)
    sent = tracer(:, [1, longitudes])
    call MPI_Irecv(received(:, 1), latitudes, MPI_DOUBLE_PRECISION, west, 1, MPI_COMM_WORLD, requests(1))
    call MPI_Irecv(received(:, 2), latitudes, MPI_DOUBLE_PRECISION, east, 2, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(sent(:, 1), latitudes, MPI_DOUBLE_PRECISION, west, 2, MPI_COMM_WORLD, requests(3))
    call MPI_Isend(sent(:, 2), latitudes, MPI_DOUBLE_PRECISION, east, 1, MPI_COMM_WORLD, requests(4))
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
    tracer(:, [0, longitudes + 1]) = received
  end subroutine

  subroutine diffuse()
    tracer(:, 1:longitudes) = 0.8_dp*tracer(:, 1:longitudes) &
                              + 0.1_dp*(tracer(:, 0:longitudes - 1) + tracer(:, 2:longitudes + 1))
  end subroutine

  subroutine chemistry()
    integer :: iteration
    do iteration = 1, merge(30, 20, rank == ranks - 1)
      tracer = tracer + 1e-5_dp*(exp(1 - tracer) - tracer)
    end do
  end subroutine

  real(dp) function total_mass()
    real(dp) :: local_mass
    local_mass = sum(tracer(:, 1:longitudes))
    call MPI_Allreduce(local_mass, total_mass, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  end function
end module

program halo_model
  use atmosphere
  implicit none
  integer :: step
  real(dp) :: mass

  call MPI_Init()
  call initialise()
  do step = 1, 1500
    call exchange_halos()
    call diffuse()
    call chemistry()
    mass = total_mass()
    if (rank == 0 .and. mod(step, 500) == 0) print '(a, i4, a, f12.3)', 'step', step, '  mass', mass
  end do
  call MPI_Finalize()
end program
