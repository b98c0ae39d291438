#pragma once

#include <array>
#include <cmath>

#include "carom/domain.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom {

/// The arithmetic of a Cell. A *shift* counts the cell's own edges, and *steps* count the shortest edges that
/// make the same lattice. Images are found by steps, so that a skewed cell costs no more than a plump one.
class Lattice {
 public:
  /// Throws Error for edges that make no cell.
  explicit Lattice(const Cell& cell = {});
  explicit Lattice(const PeriodicCell& cell) : Lattice(Cell{cell.edge(0), cell.edge(1), cell.edge(2)}) {}

  bool operator==(const Lattice& other) const { return edges_ == other.edges_; }

  bool is_open() const { return is_open_; }
  bool repeats(std::size_t edge) const { return edges_[edge] != Vec3{}; }
  /// Straight across two faces. Infinite in open space.
  double least_width() const;

  /// The one definition of an image. It rounds just as PeriodicCell::shortest does.
  Vec3 moved(Vec3 offset, Vec3 shift) const {
    return ((offset + shift.z * edges_[2]) + shift.y * edges_[1]) + shift.x * edges_[0];
  }

  /// The same with one rounding for each edge. In a box, points that lie whole edges apart then have the same
  /// images, so a mesh stays closed across the seams.
  Vec3 moved_corner(Vec3 corner, Vec3 shift) const {
    for (std::size_t edge = 0; edge < 3; ++edge)
      for (std::size_t axis = 0; axis < 3; ++axis)
        corner[axis] = std::fma(shift[edge], edges_[edge][axis], corner[axis]);
    return corner;
  }

  Vec3 in_steps(Vec3 offset) const {
    return {dot(duals_[0], offset), dot(duals_[1], offset), dot(duals_[2], offset)};
  }
  Vec3 shift_of(Vec3 steps) const {
    return (steps.x * shifts_[0] + steps.y * shifts_[1]) + steps.z * shifts_[2];
  }
  /// The size of the numbers that moved() adds for a shift.
  double size_of(Vec3 shift) const {
    return dot(sizes_of(shift), {sum_of_sizes(edges_[0]), sum_of_sizes(edges_[1]), sum_of_sizes(edges_[2])});
  }
  /// The shift that is nearest to `offset`.
  Vec3 nearest_shift(Vec3 offset) const {
    const auto [a, b, c] = in_steps(offset);
    return shift_of(
        {PeriodicCell::nearest_whole(a), PeriodicCell::nearest_whole(b), PeriodicCell::nearest_whole(c)});
  }

  /// The most steps along each edge to a point within `reach` of a box from `-sizes` to `sizes`.
  Vec3 most_steps(Vec3 sizes, double reach) const;
  /// The largest number in the shift of up to so many steps.
  double most_shift(Vec3 steps) const;
  /// On each axis, how far rounding may put an image from where the rule has it, for centers in that box.
  Vec3 blur(Vec3 sizes, double reach) const;

  /// How far `point` moves if it follows this cell as that becomes `next`.
  Vec3 carried(Vec3 point, const Lattice& next) const;
  /// No length changes by more than this share meanwhile. Infinite if the two repeat along different edges.
  double strain(const Lattice& next) const;

 private:
  using Vectors = std::array<Vec3, 3>;

  void shorten_edges();

  Vectors edges_;
  /// The shift of each step.
  Vectors shifts_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  /// Each counts one kind of step. Zero for an open direction.
  Vectors duals_;
  bool is_open_;
};

}  // namespace carom
