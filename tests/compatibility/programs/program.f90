! Every name of the Fortran module. It prints nothing unless it fails.
program uses_module
  use carom
  implicit none
  real(c_double), target :: flat(2, 4) = 0, radius = 0.5
  real(c_double) :: edges(3, 3) = 0
  type(carom_list) :: list
  type(carom_balls) :: balls
  type(carom_pair), pointer :: pairs(:)
  type(c_ptr) :: detector, found
  character(512, c_char) :: message
  integer(c_int64_t) :: count
  integer :: stat

  flat(1, :) = [0.0, 0.75, 1.75, 9.5]
  edges(1, 1) = 10
  call check(c_sizeof(carom_options()) == 120)
  call list%create(carom_options(radii=carom_larger, method=carom_octree, shifts=1, offsets=1, distances=1))
  call list%set_cell(edges)
  call list%update(flat(:, 1:4:3), radii=[0.6d0, 0d0])
  call check(list%rebuilt .and. all(list%neighbors(1) == [2]) .and. all(list%starts == [0, 1, 1]))
  call check(list%shifts(1, 1) == -1 .and. list%offsets(1, 1) == -0.5 .and. list%distances(1) == 0.5)
  call list%update_between(flat(:, 2:2), flat, radii=[1d0], other_radii=[0d0])
  call check(all(list%rows == [0, 1, 2]))
  call list%update(flat, radii=[-1d0], stat=stat)
  call check(stat == carom_refused .and. index(list%message, 'radius is -1') > 0)
  call list%update(flat, radii=[1d0, 1d0], stat=stat)
  call check(stat == carom_refused .and. .not. associated(list%rows))
  call list%update(flat, stat=stat)
  call check(stat == carom_refused .and. index(list%message, 'needs radii') > 0)
  call list%destroy()

  balls = carom_balls(4, carom_column(c_loc(flat), 16), carom_column(), carom_column(), carom_column(c_loc(radius)))
  call check(carom_detector_create(carom_options(), detector, message) == carom_ok)
  call check(carom_detector_pairs(detector, balls, found, count, message) == carom_ok)
  call c_f_pointer(found, pairs, [count])
  call check(all(pairs%i == [0, 1]) .and. all(pairs%j == [1, 2]))
  call check(carom_detector_pairs_between(detector, balls, balls, found, count, message) == carom_ok)
  call check(count == 8)
  call check(carom_detector_count(detector, balls, count, message) == carom_ok)
  call check(count == 2)
  call check(carom_detector_count_between(detector, balls, balls, count, message) == carom_ok)
  call check(count == 8)
  call carom_detector_destroy(detector)

contains

  subroutine check(holds)
    logical, intent(in) :: holds
    if (.not. holds) error stop 1
  end subroutine
end program
