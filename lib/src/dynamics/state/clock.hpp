#pragma once

#include <cstdint>

#include "carom/state.hpp"

namespace carom::dynamics {

/// A stretch of time as whole steps and what is left over.
struct WholeSteps {
  std::uint64_t count;
  double remainder;
};

/// Divides `elapsed`, and the `remainder` of the previous call, into steps of `dt`. Throws Error if `elapsed`
/// is out of range.
WholeSteps whole_steps(double elapsed, double remainder, double dt);

/// The fewest steps of `dt` that last as long as `time`, but for rounding. A whole number.
double steps_to_reach(double time, double dt);

/// `step` is not before the clock's own.
double time_at(const Clock& clock, std::uint64_t step);

/// The clock that goes on from `step` with steps of `dt`.
Clock continued(const Clock& clock, std::uint64_t step, double dt);

}  // namespace carom::dynamics
