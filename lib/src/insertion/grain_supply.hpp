#pragma once

#include <span>
#include <string>

#include "carom/balls.hpp"
#include "geometry/mass.hpp"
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
  GrainSupply(const Grains& grains, const std::string& name);

  /// Without a center.
  Grain operator[](std::uint64_t number) const;
  double mass_of(double radius) const { return ball_mass(radius, grains_.density); }
  /// Of a ball, judged by a sample.
  double mean_volume() const;
  const SizeDistribution& sizes() const { return sizes_; }
  const Grains& grains() const { return grains_; }

  /// Without ids.
  Balls as_balls(std::span<const Grain> grains) const;

 private:
  Grains grains_;
  SizeDistribution sizes_;
};

}  // namespace carom::insertion
