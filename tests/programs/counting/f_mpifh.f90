! Fortran mpif.h with MPI_IN_PLACE, MPI_STATUS(ES)_IGNORE and character arguments. 2 ranks.
! MPI_Send and MPI_Recv: 10 calls, 8000 B, 0->1; MPI_Isend (and MPI_Irecv): 2 calls, 24 B, 0<->1;
! MPI_Allreduce: 2 calls.
! test-flags: -fallow-argument-mismatch -w
program f_mpifh
  implicit none
  include 'mpif.h'
  integer :: comm
  integer :: req(2)
  integer :: rank, total, i, n, ierr
  double precision :: x(100)
  character(len=12), asynchronous :: word, reply
  character(len=MPI_MAX_OBJECT_NAME) :: name

  call MPI_Init(ierr)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierr)
  call MPI_Comm_rank(comm, rank, ierr)
  call MPI_Comm_set_name(comm, 'ocean grid', ierr)
  call MPI_Comm_get_name(comm, name, n, ierr)
  if (name /= 'ocean grid' .or. n /= 10) error stop 'name'

  do i = 1, 10
    x = merge(i, 0, rank == 0)
    if (rank == 0) call MPI_Send(x, 100, MPI_DOUBLE_PRECISION, 1, 0, comm, ierr)
    if (rank == 1) call MPI_Recv(x, 100, MPI_DOUBLE_PRECISION, 0, 0, comm, MPI_STATUS_IGNORE, ierr)
    if (nint(x(100)) /= i) error stop 'recv'
  end do

  word = 'hello, world'
  call MPI_Irecv(reply, 12, MPI_CHARACTER, 1 - rank, 1, comm, req(1), ierr)
  call MPI_Isend(word, 12, MPI_CHARACTER, 1 - rank, 1, comm, req(2), ierr)
  call MPI_Waitall(2, req, MPI_STATUSES_IGNORE, ierr)
  if (reply /= word .or. req(1) /= MPI_REQUEST_NULL) error stop 'waitall'

  total = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, comm, ierr)
  if (total /= 3) error stop 'in place'

  call MPI_Comm_free(comm, ierr)
  call MPI_Finalize(ierr)
  if (rank == 0) print '(a)', 'ok'
end program
