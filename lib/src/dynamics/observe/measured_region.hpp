#pragma once

#include "carom/shapes.hpp"
#include "geometry/flatness.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom::dynamics {

/// A box that is measured, and how much of a ball it has. In a periodic domain it sees every image, and is
/// cut down to one period where it spans more.
class MeasuredRegion {
 public:
  /// Throws Error for a box that is not valid, or that spans too many periods of a turned cell.
  MeasuredRegion(const Box& box, const Domain& domain, const PeriodicCell& cell, Flatness flatness);

  struct Presence {
    /// Images whose centers are in the box, from its least corner up to but not including its greatest.
    double centers = 0;
    /// The share of its volume.
    double share = 0;
  };

  Presence presence_of(const Sphere& ball) const;
  double volume() const;

 private:
  void add_images(const Sphere& ball, std::size_t edges_left, Presence& presence) const;

  Box box_;
  const PeriodicCell& cell_;
  Flatness flatness_;
  /// Of the box, in the cell's upright frame.
  Vec3 middle_, half_size_;
};

}  // namespace carom::dynamics
