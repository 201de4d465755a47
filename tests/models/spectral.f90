! A spectral transform. With a triangular truncation the low wave numbers, on rank 0, have the longest
! sums in legendre(). fixed: wave numbers are dealt out in turn. twin: a rhomboidal truncation.
include 'comms.inc'

module transforms
  use comms
  implicit none

contains

  subroutine legendre(coefficients, wave, highest)
    real(dp), intent(inout) :: coefficients(:)
    integer, intent(in) :: wave, highest
    real(dp) :: sine, p(3)
    integer :: latitude, n
    do latitude = 1, size(coefficients)
      sine = (latitude - 0.5d0) / size(coefficients)
      p = [0d0, 1d0, sine]
      do n = wave + 2, highest
        p = [p(2), p(3), ((2 * n - 1) * sine * p(3) - (n - 1) * p(2)) / n]
        coefficients(latitude) = coefficients(latitude) + 1d-6 * p(3)
      end do
    end do
  end subroutine

  subroutine fourier(field)
    real(dp), intent(inout) :: field(:, :)
    integer :: i, j
    do j = 1, size(field, 2)
      do i = 2, size(field, 1)
        field(i, j) = field(i, j) * cos(1d-3 * field(i - 1, j)) + sin(1d-3 * j)
      end do
    end do
  end subroutine

end module

program spectral
  use transforms
  implicit none
  integer, parameter :: latitudes = 48, waves = 160
  real(dp) :: grid(latitudes, waves), spectrum(latitudes, waves)
  integer :: step, j, wave(waves), highest(waves)

  call comm_start()
  wave = [(rank * waves + j - 1, j = 1, waves)]
  if (switch('fixed')) wave = [((j - 1) * ranks + rank, j = 1, waves)]
  highest = ranks * waves
  if (switch('twin')) highest = wave + waves
  grid = 1
  do step = 1, 110
    call fourier(grid)
    call transpose_field(grid, spectrum)
    do j = 1, waves
      call legendre(spectrum(:, j), wave(j), highest(j))
    end do
    call transpose_field(spectrum, grid)
    call fourier(grid)
  end do
  call comm_stop(sum(grid))
end program
