! Lists each grain's neighbors, from Fortran: gfortran neighbors.f90 $(pkg-config --libs carom-c)

! What the program needs of carom.h.
module carom
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: carom_options
    integer(c_int64_t) :: size = 96
    real(c_double) :: margin = 0, period(3) = 0, xy = 0, xz = 0, yz = 0, skin = 0
    integer(c_int64_t) :: max_pairs = 0
    integer(c_int32_t) :: strict = 0, full = 0, method = 0, threads = 0
  end type

  type, bind(c) :: carom_column
    type(c_ptr) :: first
    integer(c_intptr_t) :: stride
    integer(c_int32_t) :: is_float = 0
  end type

  type, bind(c) :: carom_balls
    integer(c_size_t) :: count
    type(carom_column) :: x, y, z, radius
  end type

  type, bind(c) :: carom_neighbors
    type(c_ptr) :: starts, rows
    integer(c_int32_t) :: rebuilt
  end type

  interface
    integer(c_int) function carom_neighbor_list_create(options, list, message) bind(c)
      import
      type(carom_options), intent(in) :: options
      type(c_ptr), intent(out) :: list
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_neighbor_list_update(list, balls, neighbors, message) bind(c)
      import
      type(c_ptr), value :: list
      type(carom_balls), intent(in) :: balls
      type(carom_neighbors), intent(out) :: neighbors
      character(kind=c_char), intent(out) :: message(512)
    end function

    subroutine carom_neighbor_list_destroy(list) bind(c)
      import
      type(c_ptr), value :: list
    end subroutine
  end interface
end module

program list_neighbors
  use carom
  implicit none
  integer, parameter :: n = 4
  real(c_double), target :: centers(3, n) = 0, radius = 0.5
  integer(c_int64_t), pointer :: starts(:)
  integer(c_int32_t), pointer :: rows(:)
  character(512, c_char) :: message
  type(carom_balls) :: balls
  type(carom_neighbors) :: neighbors
  type(c_ptr) :: list
  integer :: i

  centers(1, :) = [0.0, 1.05, 2.1, 9.0]
  balls = carom_balls(n, carom_column(c_loc(centers(1, 1)), 24), carom_column(c_loc(centers(2, 1)), 24), &
                      carom_column(c_loc(centers(3, 1)), 24), carom_column(c_loc(radius), 0))
  call check(carom_neighbor_list_create(carom_options(skin=0.1, full=1), list, message))
  call check(carom_neighbor_list_update(list, balls, neighbors, message))

  ! carom counts from 0.
  call c_f_pointer(neighbors%starts, starts, [n + 1])
  call c_f_pointer(neighbors%rows, rows, [starts(n + 1)])
  do i = 1, n
    print '(i0, ":", *(1x, i0))', i, rows(starts(i) + 1:starts(i + 1)) + 1
  end do
  call carom_neighbor_list_destroy(list)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= 0) error stop message(:index(message, c_null_char) - 1)
  end subroutine
end program
