#pragma once

#include <string>
#include <vector>

#include "carom/state.hpp"
#include "equipment/grain_supply.hpp"
#include "equipment/region_shape.hpp"

namespace carom::dynamics {

class Engine;

/// A supply of balls, and the region where they appear.
class Inlet {
 public:
  /// Throws Error as "<name>: ...", also if the engine could not move such balls.
  Inlet(const Region& region, const Grains& grains, const Engine& engine, const std::string& name);

  /// No arrangement that chance finds fills more of a region, so no more than this is ever drawn for one.
  static constexpr double kMostPacking = 0.8;

  /// Returns those of `waiting` that find room now in a slab of the region, and leaves the others. They also
  /// keep clear of the `earlier` grains of all processes.
  std::vector<equipment::Grain> place(std::vector<equipment::Grain>& waiting,
                                      const equipment::RegionShape& slab, std::uint64_t slab_number,
                                      std::span<const equipment::Grain> earlier, const Engine& engine) const;

  equipment::RegionShape region;
  equipment::GrainSupply supply;
};

/// A pour at work.
class Spout {
 public:
  /// Throws Error as "<name>: ...".
  Spout(const Pour& pour, const Engine& engine, const std::string& name);

  /// Whether a batch comes before the engine's next step.
  bool is_due(const Engine& engine) const;
  /// Its balls, which are counted in `progress`.
  Balls next_batch(PourState& progress, const Engine& engine) const;

  const Inlet& inlet() const { return inlet_; }

 private:
  void draw_due(double time, PourState& progress, std::vector<equipment::Grain>& waiting) const;

  Pour pour_;
  Inlet inlet_;
  std::uint64_t steps_between_;
};

}  // namespace carom::dynamics
