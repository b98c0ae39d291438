! carom for Fortran 2008: everything of carom.h under the same names, and carom_list, which counts from 1.
! A compiled module suits only the compiler that made it, so this is installed as source.
module carom
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private :: error_unit, balls_of, settle, adopt, create, destroy, set_cell, update, update_between, neighbors

  integer(c_int), parameter :: carom_ok = 0, carom_refused = 1, carom_out_of_memory = 2, carom_failed = 3
  integer(c_int32_t), parameter :: carom_hash = 0, carom_octree = 1, carom_brute = 2
  integer(c_int32_t), parameter :: carom_sum = 0, carom_larger = 1

  type, bind(c) :: carom_options
    integer(c_int64_t) :: size = 120
    real(c_double) :: margin = 0, period(3) = 0, xy = 0, xz = 0, yz = 0, skin = 0
    integer(c_int64_t) :: max_pairs = 0
    integer(c_int32_t) :: strict = 0, full = 0, method = carom_hash, threads = 0
    real(c_double) :: cutoff = 0
    integer(c_int32_t) :: radii = carom_sum, shifts = 0, offsets = 0, distances = 0
  end type

  type, bind(c) :: carom_column
    type(c_ptr) :: first = c_null_ptr
    integer(c_intptr_t) :: stride = 0
    integer(c_int32_t) :: is_float = 0
  end type

  type, bind(c) :: carom_balls
    integer(c_size_t) :: count = 0
    type(carom_column) :: x, y, z, radius
  end type

  type, bind(c) :: carom_pair
    integer(c_int32_t) :: i, j
  end type

  type, bind(c) :: carom_neighbors
    type(c_ptr) :: starts, rows
    integer(c_int32_t) :: rebuilt
  end type

  type, bind(c) :: carom_entries
    type(c_ptr) :: shifts, offsets, distances
  end type

  type, bind(c) :: carom_path
    real(c_double) :: origin(3) = 0, radius = 0, direction(3) = 0, duration = huge(0.0_c_double)
    integer(c_int32_t) :: skip_leaving = 0
  end type

  type, bind(c) :: carom_hit
    integer(c_int64_t) :: row
    real(c_double) :: time, point(3), normal(3)
  end type

  type, bind(c) :: carom_near
    integer(c_int64_t) :: row
    real(c_double) :: distance
  end type

  type, bind(c) :: carom_answers
    type(c_ptr) :: starts, rows, nearest, hits
  end type

  ! The entries of ball i are k = starts(i) + 1, ..., starts(i + 1), and the neighbor of entry k is rows(k) + 1.
  ! The arrays are carom's own, and valid until the next update. As with allocate, a failure stops the program
  ! unless the call has a stat; message then says why.
  type :: carom_list
    integer(c_int64_t), pointer, contiguous :: starts(:) => null()
    integer(c_int32_t), pointer, contiguous :: rows(:) => null(), shifts(:, :) => null()
    real(c_double), pointer, contiguous :: offsets(:, :) => null(), distances(:) => null()
    logical :: rebuilt = .false.
    character(512, c_char) :: message = ''
    type(c_ptr), private :: handle = c_null_ptr
    logical, private :: needs_radii = .true.
  contains
    procedure :: create, destroy, set_cell, update, update_between, neighbors
  end type

  interface
    integer(c_int) function carom_detector_create(options, detector, message) bind(c)
      import
      type(carom_options), intent(in) :: options
      type(c_ptr), intent(out) :: detector
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_detector_pairs(detector, balls, pairs, count, message) bind(c)
      import
      type(c_ptr), value :: detector
      type(carom_balls), intent(in) :: balls
      type(c_ptr), intent(out) :: pairs
      integer(c_int64_t), intent(out) :: count
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_detector_pairs_between(detector, first, second, pairs, count, message) bind(c)
      import
      type(c_ptr), value :: detector
      type(carom_balls), intent(in) :: first, second
      type(c_ptr), intent(out) :: pairs
      integer(c_int64_t), intent(out) :: count
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_detector_count(detector, balls, count, message) bind(c)
      import
      type(c_ptr), value :: detector
      type(carom_balls), intent(in) :: balls
      integer(c_int64_t), intent(out) :: count
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_detector_count_between(detector, first, second, count, message) bind(c)
      import
      type(c_ptr), value :: detector
      type(carom_balls), intent(in) :: first, second
      integer(c_int64_t), intent(out) :: count
      character(kind=c_char), intent(out) :: message(512)
    end function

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

    integer(c_int) function carom_neighbor_list_update_between(list, first, second, neighbors, message) bind(c)
      import
      type(c_ptr), value :: list
      type(carom_balls), intent(in) :: first, second
      type(carom_neighbors), intent(out) :: neighbors
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_neighbor_list_set_cell(list, edges, message) bind(c)
      import
      type(c_ptr), value :: list
      real(c_double), intent(in) :: edges(3, 3)
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_neighbor_list_entries(list, entries, message) bind(c)
      import
      type(c_ptr), value :: list
      type(carom_entries), intent(out) :: entries
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_create(options, tree, message) bind(c)
      import
      type(carom_options), intent(in) :: options
      type(c_ptr), intent(out) :: tree
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_update_balls(tree, balls, message) bind(c)
      import
      type(c_ptr), value :: tree
      type(carom_balls), intent(in) :: balls
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_update_boxes(tree, corners, count, message) bind(c)
      import
      type(c_ptr), value :: tree
      real(c_double), intent(in) :: corners(*)
      integer(c_size_t), value :: count
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_update_triangles(tree, corners, count, message) bind(c)
      import
      type(c_ptr), value :: tree
      real(c_double), intent(in) :: corners(*)
      integer(c_size_t), value :: count
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_overlapping_balls(tree, balls, answers, message) bind(c)
      import
      type(c_ptr), value :: tree
      type(carom_balls), intent(in) :: balls
      type(carom_answers), intent(out) :: answers
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_overlapping_boxes(tree, corners, count, answers, message) bind(c)
      import
      type(c_ptr), value :: tree
      real(c_double), intent(in) :: corners(*)
      integer(c_size_t), value :: count
      type(carom_answers), intent(out) :: answers
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_nearest(tree, points, count, most, to_centers, within, answers, message) bind(c)
      import
      type(c_ptr), value :: tree
      real(c_double), intent(in) :: points(3, *)
      integer(c_size_t), value :: count
      integer(c_size_t), value :: most
      integer(c_int32_t), value :: to_centers
      real(c_double), value :: within
      type(carom_answers), intent(out) :: answers
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_all_hits(tree, paths, count, answers, message) bind(c)
      import
      type(c_ptr), value :: tree
      type(carom_path), intent(in) :: paths(*)
      integer(c_size_t), value :: count
      type(carom_answers), intent(out) :: answers
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_first_hits(tree, paths, count, hits, message) bind(c)
      import
      type(c_ptr), value :: tree
      type(carom_path), intent(in) :: paths(*)
      integer(c_size_t), value :: count
      type(carom_hit), intent(out) :: hits(*)
      character(kind=c_char), intent(out) :: message(512)
    end function

    integer(c_int) function carom_bvh_any_hits(tree, paths, count, are_hit, message) bind(c)
      import
      type(c_ptr), value :: tree
      type(carom_path), intent(in) :: paths(*)
      integer(c_size_t), value :: count
      integer(c_int32_t), intent(out) :: are_hit(*)
      character(kind=c_char), intent(out) :: message(512)
    end function

    subroutine carom_bvh_destroy(tree) bind(c)
      import
      type(c_ptr), value :: tree
    end subroutine

    subroutine carom_detector_destroy(detector) bind(c)
      import
      type(c_ptr), value :: detector
    end subroutine

    subroutine carom_neighbor_list_destroy(list) bind(c)
      import
      type(c_ptr), value :: list
    end subroutine
  end interface

contains

  subroutine create(list, options, stat)
    class(carom_list), intent(inout) :: list
    type(carom_options), intent(in) :: options
    integer, intent(out), optional :: stat
    call list%destroy()
    list%needs_radii = options%cutoff <= 0 .and. options%margin <= 0
    call settle(list, carom_neighbor_list_create(options, list%handle, list%message), stat)
  end subroutine

  subroutine destroy(list)
    class(carom_list), intent(inout) :: list
    call carom_neighbor_list_destroy(list%handle)
    list%handle = c_null_ptr
    nullify (list%starts, list%rows, list%shifts, list%offsets, list%distances)
  end subroutine

  ! Each column is an edge.
  subroutine set_cell(list, edges, stat)
    class(carom_list), intent(inout) :: list
    real(c_double), intent(in) :: edges(3, 3)
    integer, intent(out), optional :: stat
    call settle(list, carom_neighbor_list_set_cell(list%handle, edges, list%message), stat)
  end subroutine

  ! Each column of centers has two or three numbers. There is one radius for all, one for each, or none.
  subroutine update(list, centers, radii, stat)
    class(carom_list), intent(inout) :: list
    real(c_double), intent(in), target :: centers(:, :)
    real(c_double), intent(in), target, optional :: radii(:)
    integer, intent(out), optional :: stat
    type(carom_balls) :: balls
    type(carom_neighbors) :: found
    integer(c_int) :: status
    status = balls_of(list, centers, radii, balls)
    if (status == carom_ok) status = carom_neighbor_list_update(list%handle, balls, found, list%message)
    call adopt(list, status, found, size(centers, 2), stat)
  end subroutine

  subroutine update_between(list, centers, other_centers, radii, other_radii, stat)
    class(carom_list), intent(inout) :: list
    real(c_double), intent(in), target :: centers(:, :), other_centers(:, :)
    real(c_double), intent(in), target, optional :: radii(:), other_radii(:)
    integer, intent(out), optional :: stat
    type(carom_balls) :: first, second
    type(carom_neighbors) :: found
    integer(c_int) :: status
    status = balls_of(list, centers, radii, first)
    if (status == carom_ok) status = balls_of(list, other_centers, other_radii, second)
    if (status == carom_ok) status = carom_neighbor_list_update_between(list%handle, first, second, found, list%message)
    call adopt(list, status, found, size(centers, 2), stat)
  end subroutine

  ! Those of ball i, counted from 1.
  function neighbors(list, i)
    class(carom_list), intent(in) :: list
    integer, intent(in) :: i
    integer, allocatable :: neighbors(:)
    if (.not. associated(list%starts)) error stop 'carom: neighbors needs an update that has succeeded'
    if (i < 1 .or. i >= size(list%starts)) error stop 'carom: neighbors takes a ball from 1 to n'
    neighbors = list%rows(list%starts(i) + 1:list%starts(i + 1)) + 1
  end function

  integer(c_int) function balls_of(list, centers, radii, balls) result(status)
    class(carom_list), intent(inout) :: list
    real(c_double), intent(in), target :: centers(:, :)
    real(c_double), intent(in), target, optional :: radii(:)
    type(carom_balls), intent(out) :: balls
    status = carom_refused
    list%message = 'call create first'
    if (.not. c_associated(list%handle)) return
    list%message = 'a list without a cutoff needs radii for each set'
    if (list%needs_radii .and. .not. present(radii)) return
    list%message = 'centers must have the shape (2, n) or (3, n), and radii the size 1 or n'
    if (size(centers, 1) < 2 .or. size(centers, 1) > 3) return
    if (present(radii)) then
      if (size(radii) /= 1 .and. size(radii) /= size(centers, 2)) return
      balls%radius = column_of(radii)
    end if
    balls%count = size(centers, 2)
    balls%x = column_of(centers(1, :))
    balls%y = column_of(centers(2, :))
    if (size(centers, 1) == 3) balls%z = column_of(centers(3, :))
    status = carom_ok
  contains
    type(carom_column) function column_of(numbers) result(column)
      real(c_double), intent(in), target :: numbers(:)
      column = carom_column()
      if (size(numbers) > 0) column%first = c_loc(numbers(1))
      if (size(numbers) > 1) column%stride = transfer(c_loc(numbers(2)), column%stride) - transfer(column%first, column%stride)
    end function
  end function

  subroutine adopt(list, status, found, balls, stat)
    class(carom_list), intent(inout) :: list
    integer(c_int), intent(in) :: status
    type(carom_neighbors), intent(in) :: found
    integer, intent(in) :: balls
    integer, intent(out), optional :: stat
    type(carom_entries) :: entries
    integer(c_int64_t) :: count
    nullify (list%starts, list%rows, list%shifts, list%offsets, list%distances)
    call settle(list, status, stat)
    if (status /= carom_ok) return
    call settle(list, carom_neighbor_list_entries(list%handle, entries, list%message), stat)
    list%rebuilt = found%rebuilt /= 0
    call c_f_pointer(found%starts, list%starts, [balls + 1])
    count = list%starts(balls + 1)
    call c_f_pointer(found%rows, list%rows, [count])
    if (c_associated(entries%shifts)) call c_f_pointer(entries%shifts, list%shifts, [3_c_int64_t, count])
    if (c_associated(entries%offsets)) call c_f_pointer(entries%offsets, list%offsets, [3_c_int64_t, count])
    if (c_associated(entries%distances)) call c_f_pointer(entries%distances, list%distances, [count])
  end subroutine

  subroutine settle(list, status, stat)
    class(carom_list), intent(inout) :: list
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    if (index(list%message, c_null_char) > 0) list%message(index(list%message, c_null_char):) = ''
    if (present(stat)) then
      stat = status
    else if (status /= carom_ok) then
      write (error_unit, '("carom: ", a)') trim(list%message)
      error stop 1
    end if
  end subroutine
end module
