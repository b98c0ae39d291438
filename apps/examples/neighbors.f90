! Lists neighbors from Fortran:
!   gfortran $(pkg-config --variable=fortran_module carom-c) neighbors.f90 $(pkg-config --libs carom-c)
program list_neighbors
  use carom
  implicit none
  real(c_double) :: centers(3, 4) = 0, atom(3, 1) = 0
  type(carom_list) :: grains, crystal
  integer :: i

  centers(1, :) = [0.0, 1.05, 2.1, 9.0]
  call grains%create(carom_options(skin=0.1, full=1))
  call grains%update(centers, radii=[0.5d0])
  do i = 1, 4
    print '(i0, ":", *(1x, i0))', i, grains%neighbors(i)
  end do
  call grains%destroy()

  ! Copper has one atom in its smallest cell, whose neighbors are all its own images.
  call crystal%create(carom_options(cutoff=3, full=1, distances=1))
  call crystal%set_cell(1.805d0*reshape([0, 1, 1, 1, 0, 1, 1, 1, 0], [3, 3]))
  call crystal%update(atom)
  print '("copper: ", i0, " neighbors at ", f5.3)', size(crystal%rows), maxval(crystal%distances)
  call crystal%destroy()
end program
