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

  /// Returns those of `waiting` that find room now, and leaves the others.
  std::vector<equipment::Grain> place(std::vector<equipment::Grain>& waiting, const Engine& engine) const;

  equipment::RegionShape region;
  equipment::GrainSupply supply;
};

/// Adds the balls of a fill and returns their ids. Throws Error, and adds none, unless all fit.
std::vector<Id> fill(const Fill& fill, Engine& engine);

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
