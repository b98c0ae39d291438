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
  call use_tree()

contains

  subroutine use_tree()
    real(c_double), parameter :: box(6) = [1, -1, -1, 2, 1, 1], triangle(9) = [5, -1, -1, 5, 1, -1, 5, 0, 1]
    type(carom_path), parameter :: ray(1) = carom_path(origin=[3, 0, 0], direction=[1, 0, 0])
    integer(c_size_t), parameter :: one = 1
    type(c_ptr) :: tree
    type(carom_answers) :: answers
    type(carom_hit) :: hits(1)
    type(carom_near), pointer :: nearest
    integer(c_int64_t), pointer :: row
    integer(c_int32_t) :: are_hit(1)
    call check(carom_bvh_create(carom_options(), tree, message) == carom_ok)
    call check(carom_bvh_update_balls(tree, balls, message) == carom_ok)
    call check(carom_bvh_nearest(tree, [8d0, 0d0, 0d0], one, one, 1, 9d0, answers, message) == carom_ok)
    call c_f_pointer(answers%nearest, nearest)
    call check(nearest%row == 3 .and. nearest%distance == 1.5)
    call check(carom_bvh_overlapping_boxes(tree, box, one, answers, message) == carom_ok)
    call c_f_pointer(answers%rows, row)
    call check(row == 1)
    call check(carom_bvh_update_boxes(tree, box, one, message) == carom_ok)
    call check(carom_bvh_overlapping_balls(tree, balls, answers, message) == carom_ok)
    call check(carom_bvh_any_hits(tree, ray, one, are_hit, message) == carom_ok)
    call check(carom_bvh_update_triangles(tree, triangle, one, message) == carom_ok)
    call check(carom_bvh_all_hits(tree, ray, one, answers, message) == carom_ok)
    call check(carom_bvh_first_hits(tree, ray, one, hits, message) == carom_ok)
    call check(are_hit(1) == 0 .and. hits(1)%time == 2 .and. hits(1)%normal(1) == -1)
    call carom_bvh_destroy(tree)
  end subroutine

  subroutine check(holds)
    logical, intent(in) :: holds
    if (.not. holds) error stop 1
  end subroutine
end program
