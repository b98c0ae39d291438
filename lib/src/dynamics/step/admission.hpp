#pragma once

#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "dynamics/step/engine.hpp"

namespace carom::dynamics {

Balls as_balls(const Ball& ball);

/// Throws Error for the first ball that `engine` could not move.
void check_admissible(const Balls& balls, const Engine& engine);

/// Checks `balls` for `engine`, fills in their defaults, appends them to `store` and returns their ids.
/// `next_id` is above every id in the store, before and after. Throws Error and changes nothing if a ball is
/// not valid.
std::vector<Id> admit(const Balls& balls, const Engine& engine, BallStore& store, Id& next_id);

/// Throws Error for a force out of range, or one on a ball without mass.
void check_external_force(const BallStore& balls, Slot slot, Vec3 force);

/// The slots of all balls but those with `ids`, ascending. Throws Error if one of `ids` is not in `store`.
std::vector<Slot> slots_without(std::span<const Id> ids, const BallStore& store);

}  // namespace carom::dynamics
