#pragma once

#include <span>
#include <string>

#include "carom/balls.hpp"
#include "geometry/flatness.hpp"
#include "geometry/mass.hpp"
#include "geometry/periodic_cell.hpp"
#include "insertion/size_distribution.hpp"

namespace carom::insertion {

/// One ball or clump of a supply.
struct Grain {
  /// Its place in the supply, which alone decides its size and velocity.
  std::uint64_t number;
  /// Of a clump: at its center of mass, with its volume.
  Sphere sphere;
  Quaternion turn{};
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
  double room_of(double radius) const { return area_share_ * flatness_.room_of(radius); }
  /// Of a ball, judged by a sample.
  double mean_volume() const;
  double mean_room() const;
  const SizeDistribution& sizes() const { return sizes_; }
  const Grains& grains() const { return grains_; }

  bool has_clumps() const { return !grains_.clump.empty(); }
  std::size_t balls_in_grain() const { return shape_.size(); }
  Sphere ball_of(const Grain& grain, std::size_t place) const;
  /// In a grain's radii: that of its least ball, and how far it reaches from its center.
  double least_ball() const { return least_ball_; }
  double reach() const { return reach_; }
  /// Each is as likely as any other.
  Quaternion draw_turn(Random& random) const;

  /// Gives the balls of whole grains, which have their ids, the numbers of their clumps.
  void number_clumps(Balls& balls) const;
  /// Without ids. Their velocities count from the cell's flow.
  Balls as_balls(std::span<const Grain> grains, const PeriodicCell& cell) const;

 private:
  template <class Measure>
  double mean_of(const Measure& measure) const;

  /// Returns the sizes.
  Sizes take_clump(const std::string& name);

  Grains grains_;
  Flatness flatness_;
  /// About its center of mass, and with the volume of a unit ball.
  std::vector<Sphere> shape_{{{}, 1}};
  double least_ball_ = 1, reach_ = 1, area_share_ = 1;
  SizeDistribution sizes_;
};

}  // namespace carom::insertion
