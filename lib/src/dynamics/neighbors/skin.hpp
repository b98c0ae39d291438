#pragma once

#include <cstddef>

#include "dynamics/state/ball_store.hpp"

namespace carom::dynamics {

/// The diameter of the smaller balls, from a sample; 0 if it holds only points. Lengths follow the smaller
/// balls because a skin that is wide for them would make candidates of whole crowds.
double small_diameter(const BallStore& balls);

/// Summed over the patches, so a pair that joins two counts twice.
struct ListCounts {
  std::size_t balls = 0;
  std::size_t candidates = 0;
  std::size_t contacts = 0;

  void add(const ListCounts& other) {
    balls += other.balls;
    candidates += other.candidates;
    contacts += other.contacts;
  }
};

/// What was seen while one list of candidates was in use.
struct ListRecord {
  ListCounts counts;
  double skin = 0;
  /// How much of the skin the balls' travel used up in each step.
  double travel_per_step = 0;
};

/// A skin for balls whose crowding is not yet known.
double first_skin(double diameter, double travel_per_step);

/// The skin that should make steps cheapest. A wider one needs fewer rebuilds and has more candidates.
double next_skin(double diameter, const ListRecord& latest);

/// Whether next_skin() would save more than a rebuild costs, in as many steps as the list has lasted.
bool is_worth_a_rebuild(double diameter, const ListRecord& latest, std::uint64_t age);

}  // namespace carom::dynamics
