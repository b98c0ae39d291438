#pragma once

#include <optional>
#include <vector>

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/step/division/step_rule.hpp"

namespace carom::dynamics {

/// What kinds of balls a world has. It can tell at once that no encounter is too fast for a step, and
/// otherwise which balls might have one.
class Census {
 public:
  /// Of all processes, which count together. It stays valid as balls leave.
  void count(const BallStore& balls, std::span<const std::uint32_t> wall_materials, Decomposition& ranks,
             const parallel::Team& team);

  /// Infinite if there are only points.
  double least_radius() const { return least_radius_; }
  double most_radius() const { return most_radius_; }
  double least_free_mass() const { return least_free_mass_; }
  bool has_frozen() const { return has_frozen_; }

  /// What no encounter exceeds. The overlap is a share of the smaller radius.
  struct Limits {
    double speed, acceleration, overlap;
    Walls::Haste of_walls;
    double of_clumps;
  };

  /// An encounter that a step does not suit has a ball of at most this mass. Nothing if there can be none.
  std::optional<double> suspect_mass(const Limits& limits, const StepRule& rule, double length,
                                     const laws::ForceLaw* law) const;

 private:
  /// Balls of one material, whose masses are within a factor of two.
  struct Kind {
    std::uint64_t key;
    std::uint32_t material;
    std::uint32_t frozen;
    double least_mass, most_mass, least_radius, most_radius;
  };
  struct Kinds {
    std::vector<Kind> by_key;

    void add(const Kind& kind);
    void add(const Kinds& other) {
      for (const Kind& kind : other.by_key) add(kind);
    }
  };

  std::vector<Kind> kinds_;
  /// Of balls and walls.
  std::vector<std::uint32_t> materials_;
  double least_radius_ = HUGE_VAL;
  double most_radius_ = 0;
  double least_free_mass_ = HUGE_VAL;
  bool has_frozen_ = false;
};

}  // namespace carom::dynamics
