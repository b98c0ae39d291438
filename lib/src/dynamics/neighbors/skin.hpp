#pragma once

#include <cstddef>

#include "dynamics/state/ball_store.hpp"

namespace carom::dynamics {

/// The diameter of the smaller balls, from a sample; 0 if it holds only points. Lengths follow the smaller
/// balls because a skin that is wide for them would make candidates of whole crowds.
double small_diameter(const BallStore& balls);

/// What was seen while one list of candidates was in use.
struct ListRecord {
  double skin = 0;
  std::size_t balls = 0;
  std::size_t candidates = 0;
  /// How much of the skin the balls' travel used up in each step.
  double travel_per_step = 0;
};

/// A skin for balls whose speed and crowding are not yet known.
double first_skin(double diameter);

/// The skin that should make steps cheapest. A wider one needs fewer rebuilds and has more candidates.
double next_skin(double diameter, const ListRecord& latest);

}  // namespace carom::dynamics
