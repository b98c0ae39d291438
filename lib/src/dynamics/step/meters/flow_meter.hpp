#pragma once

#include <optional>
#include <vector>

#include "carom/options/probe.hpp"
#include "dynamics/state/flow_tally.hpp"
#include "dynamics/step/setup.hpp"
#include "insertion/region_shape.hpp"

namespace carom::dynamics {

/// Counts the balls and clumps whose centers cross a probe's plane, or a periodic image of it.
class FlowMeter {
 public:
  /// For the probe with this number, which has a plane. Throws Error if that does not suit the cell or
  /// region.
  FlowMeter(std::size_t probe, const Setup& setup);

  std::size_t probe() const { return probe_; }

  /// Call when balls have changed their slots, or have moved otherwise than by a step.
  void forget_sides() { knows_sides_ = false; }
  /// Call before the balls move, and then after.
  void watch(const Setup& setup, const BallStore& balls);
  FlowTally count(const Setup& setup, const BallStore& balls, double dt);

 private:
  /// From one image of the plane to the next, or 0 if there is only one.
  double spacing_in(const PeriodicCell& cell) const;
  /// How many images are behind a point, modulo 2^32.
  std::uint32_t side_of(Vec3 point, double spacing) const;
  bool has_crossed_region(Vec3 center, Vec3 velocity, double dt, const PeriodicCell& cell) const;

  std::size_t probe_;
  Plane plane_;
  std::vector<std::uint32_t> types_;
  std::optional<insertion::RegionShape> region_;
  /// The periodic edge that leads through the plane.
  std::optional<std::size_t> edge_;
  /// By slot.
  parallel::Buffer<std::uint32_t> sides_;
  bool knows_sides_ = false;
};

std::string name_of_probe(const WorldOptions& options, std::size_t number);

}  // namespace carom::dynamics
