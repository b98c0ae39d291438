#pragma once

#include <optional>

#include "dynamics/state/step_parts.hpp"
#include "laws/contact_law.hpp"

namespace carom::dynamics {

/// A bound and what it bounds round differently.
inline constexpr double kRoomForRounding = 1 + 0x1p-20;

/// A ball and something that it touches, or may touch within a step.
struct Encounter {
  /// Of the ball, from the other.
  double speed;
  double acceleration;
  /// The ball's radius, or the mean of two.
  double size;
  laws::Approach approach;
  /// How much shorter its contact is than `approach` alone would make it.
  double haste = 1;

  double travel(double length) const { return (speed + 0.5 * acceleration * length) * length; }
};

/// The one definition of a step that is short enough.
struct StepRule {
  /// How far the two may move in it, in their size.
  double most_travel;
  /// How many such steps a soft contact must last.
  double steps_in_contact;

  /// `law` is null for hard balls.
  bool suits_travel(const Encounter& encounter, double length, const laws::ForceLaw* law) const {
    // A resting hard ball sinks by its fall in every step, so that counts eight times.
    const double gain = (law == nullptr ? 4 : 0.5) * encounter.acceleration * length;
    return (encounter.speed + gain) * length <= most_travel * encounter.size;
  }

  bool suits(const Encounter& encounter, double length, const laws::ForceLaw* law) const {
    if (!suits_travel(encounter, length, law)) return false;
    if (law == nullptr) return true;
    laws::Approach approach = encounter.approach;
    approach.speed += encounter.acceleration * length;
    return law->lasts(approach, steps_in_contact * length * encounter.haste);
  }
};

/// A step is left whole if it passes this. It has room for the suggested step, and for the 15 steps a contact
/// that careful users choose.
inline constexpr StepRule kWholeStep{0.3, 12};
/// The parts of one that does not must all pass this, since a change of length adds its own error.
inline constexpr StepRule kPartOfStep{0.125, 24};

/// How often a step must be halved, and the first contact by key that needs that.
struct Need {
  Halvings halvings = 0;
  std::optional<ContactKey> cause{};

  void add(const Need& other) {
    if (other.cause && (!cause || std::tie(halvings, *other.cause) < std::tie(other.halvings, *cause)))
      *this = other;
  }
};

}  // namespace carom::dynamics
