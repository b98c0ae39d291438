#pragma once

#include <memory>

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/step/division/step_rule.hpp"
#include "dynamics/step/flow/outlets.hpp"
#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

/// Judges single encounters: how often must a step be halved, until each either suits it or cannot happen in
/// it? The answer depends on the state alone, however the encounter was found.
class Encounters {
 public:
  /// What is needed of a ball.
  struct Mover {
    Sphere sphere;
    Motion motion;
    Id id;
    /// The size of its acceleration, apart from gravity.
    double push;
    /// As in Member and ClumpPace.
    std::uint64_t clump = 0;
    double haste = 1;
  };

  /// Answers start at `fewest`.
  Encounters(const Setup& setup, const Walls& walls, double time, const StepRule& rule, Halvings fewest)
      : setup_(setup),
        walls_(walls),
        time_(time),
        rule_(rule),
        fewest_(fewest),
        gravity_(length(setup.options.gravity)) {}

  /// That of `fewest` halvings.
  double longest() const { return halved(setup_.options.dt, fewest_); }

  /// `offset` leads from a to an image of b.
  Need of_pair(const Mover& a, const Mover& b, Vec3 offset) const;
  Need with_wall(const Mover& ball, std::uint32_t number, std::uint32_t part) const;
  /// An outlet sees the chord of a step, so that must be near the path.
  Need with_outlets(const Mover& ball, const Outlets& outlets) const;

  // For the longest part.
  /// How far a ball may be from the straight path that it starts on, as seen from a free fall.
  double swerve(const Mover& ball) const;
  /// No wall that is farther than this from a ball can be met.
  double reach_to_walls(const Mover& ball) const;

 private:
  template <class Suits>
  Need halve_until(const ContactKey& key, const Suits& suits) const;
  double reach_of_images(const walls::MovingWall& wall, const Mover& ball) const;
  Encounter toward(const walls::MovingWall& wall, const Mover& ball, Vec3 image, double length) const;

  const Setup& setup_;
  const Walls& walls_;
  double time_;
  StepRule rule_;
  Halvings fewest_;
  double gravity_;
};

}  // namespace carom::dynamics
