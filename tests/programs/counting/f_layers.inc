  integer :: ierr, n, rank, dimensions, found, table(2, 2) = 0
  integer :: out(2) = 1, in(2), ones(2) = 1, places(2) = [0, 1], offsets(2) = [0, 4]

  call MPI_Comm_size(MPI_COMM_WORLD, n, ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [n], [.true.], .false., grid, ierr)
  call MPI_Cartdim_get(grid, dimensions, ierr)
  call MPI_Cart_rank(grid, [0], found, ierr)
  types = MPI_INTEGER
  call MPI_Alltoallv(out, ones, places, types(1), in, ones, places, types(1), grid, ierr)
  call MPI_Alltoallw(out, ones, offsets, types, in, ones, offsets, types, MPI_COMM_WORLD, ierr)
  call MPI_Allgatherv(out, 1, types(1), in, ones, places, types(1), grid, ierr)
  call MPI_Gatherv(out, 1, types(1), in, ones, places, types(1), 0, grid, ierr)
  call MPI_Scatterv(out, ones, places, types(1), in, 1, types(1), 0, grid, ierr)
  call MPI_Reduce_scatter(out, in, ones, types(1), MPI_SUM, grid, ierr)
  call MPI_Ialltoallv(out, ones, places, types(1), in, ones, places, types(1), grid, request(1), ierr)
  call MPI_Waitall(1, request, MPI_STATUSES_IGNORE, ierr)
  call MPI_Bcast(table(1, :), 2, types(1), 0, grid, ierr)
  call MPI_Comm_free(grid, ierr)
