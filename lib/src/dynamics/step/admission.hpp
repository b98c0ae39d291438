#pragma once

#include "dynamics/step/new_balls.hpp"
#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

/// Throws Error for the first ball that could not be moved.
void check_admissible(const NewBalls& balls, const Setup& setup);

/// `balls` with their defaults filled in, fresh, and ready to join those that are `present`, whose ids are
/// all below `next_id`. Throws Error if one is not valid.
BallStore admitted(const NewBalls& balls, const Setup& setup, Id next_id, const BallStore& present);

/// 0 if there are none.
Id highest_id(std::span<const Id> ids, const parallel::Team& team);

/// Throws Error for a force or torque out of range, or one on a ball without the mass or inertia to take it.
void check_external(const BallStore& balls, Slot slot, Vec3 Load::* part, Vec3 value);

/// These three throw Error, naming `row`, for a ball that the options cannot have. Only the mass and `frozen`
/// of the motion count.
std::uint32_t checked_material(const Setup& setup, std::size_t row, std::uint32_t type, double radius,
                               const Motion& motion);
void check_clump(const Setup& setup, std::size_t row, std::uint64_t clump);
void check_flat(const Setup& setup, std::size_t row, const Ball& ball);

}  // namespace carom::dynamics
