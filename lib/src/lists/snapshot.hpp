#pragma once

#include <span>
#include <vector>

#include "carom/ball_view.hpp"
#include "carom/shapes.hpp"
#include "geometry/largest_radii.hpp"
#include "geometry/lattice.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"
#include "search/travel.hpp"

namespace carom::lists {

/// The extremes of a set of balls.
struct Sizes {
  /// The largest size of each coordinate.
  Vec3 farthest;
  double least_radius = HUGE_VAL;
  LargestRadii<> largest;
  bool in_range = true;

  void add(const Sphere& ball);
  void add(const Sizes& other);
};

/// How balls differ from a snapshot.
struct Drift {
  Travel travel;
  Sizes sizes;
  double growth = 0;

  void add(const Drift& other);
};

/// The balls that a list was made from.
class Snapshot {
 public:
  /// Returns whether any center or radius differs from before. Throws Error for a number out of range.
  bool take(const BallView& balls, const parallel::Team& team);

  /// Whether `balls` has as many rows, in the same groups.
  bool has_rows_of(const BallView& balls) const;
  /// For such balls. What a ball has moved by following the cell from `then` to `now`, or by being wrapped,
  /// does not count.
  Drift drift(const BallView& balls, const Lattice& then, const Lattice& now,
              const parallel::Team& team) const;
  /// The shift that undoes the wrapping of one center.
  Vec3 unwrapping(std::size_t row, Vec3 center, const Lattice& then, const Lattice& now) const {
    return -now.nearest_shift(move_of(row, center, then, now));
  }

  std::span<const Sphere> balls() const { return balls_; }
  Groups groups() const { return {group_, mask_}; }
  const Sizes& sizes() const { return sizes_; }

 private:
  Vec3 move_of(std::size_t row, Vec3 center, const Lattice& then, const Lattice& now) const {
    const Vec3 move = center - balls_[row].center;
    return &then == &now ? move : move - then.carried(balls_[row].center, now);
  }

  parallel::Buffer<Sphere> balls_;
  std::vector<std::uint32_t> group_, mask_;
  Sizes sizes_;
};

}  // namespace carom::lists
