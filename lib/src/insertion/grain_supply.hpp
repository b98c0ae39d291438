#pragma once

#include <span>
#include <string>

#include "carom/balls.hpp"
#include "geometry/flatness.hpp"
#include "geometry/mass.hpp"
#include "geometry/periodic_cell.hpp"
#include "insertion/size_distribution.hpp"

namespace carom::insertion {

/// One ball of a supply.
struct Grain {
  /// Its place in the supply, which alone decides its size and velocity.
  std::uint64_t number;
  Sphere sphere;
};

/// The endless row of balls that Grains describes.
class GrainSupply {
 public:
  /// Throws Error as "<name>: ...".
  GrainSupply(const Grains& grains, const std::string& name, Flatness flatness = Flatness());

  /// Without a center.
  Grain operator[](std::uint64_t number) const;
  double mass_of(double radius) const { return ball_mass(radius, grains_.density); }
  /// What it takes of a region: its volume, or in a flat scene its area.
  double room_of(double radius) const { return flatness_.room_of(radius); }
  /// Of a ball, judged by a sample.
  double mean_volume() const;
  double mean_room() const;
  const SizeDistribution& sizes() const { return sizes_; }
  const Grains& grains() const { return grains_; }

  /// Without ids. Their velocities count from the cell's flow.
  Balls as_balls(std::span<const Grain> grains, const PeriodicCell& cell) const;

 private:
  template <class Measure>
  double mean_of(const Measure& measure) const;

  Grains grains_;
  SizeDistribution sizes_;
  Flatness flatness_;
};

}  // namespace carom::insertion
