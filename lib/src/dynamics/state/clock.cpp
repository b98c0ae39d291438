#include "dynamics/state/clock.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

/// Frames add up with rounding, and sixty of 1/60 must still make a hundred steps of 0.01. So a step is taken
/// when all but this fraction of it has passed, and the shortfall is carried as a negative remainder.
constexpr double kShortfall = 1e-6;
/// Beyond this, a double no longer counts in ones.
constexpr double kMostSteps = 0x1p53;

}  // namespace

WholeSteps whole_steps(double elapsed, double remainder, double dt) {
  check_length("the elapsed time", elapsed);
  const double available = remainder + elapsed;
  const double count = std::max(0.0, std::floor(available / dt + kShortfall));
  if (count > kMostSteps) {
    throw Error("the elapsed time of " + to_text(elapsed) + " is more than 2^53 steps of " + to_text(dt));
  }
  return {static_cast<std::uint64_t>(count), available - count * dt};
}

double steps_to_reach(double time, double dt) { return std::max(0.0, std::ceil(time / dt - kShortfall)); }

double time_at(const Clock& clock, std::uint64_t step) {
  return clock.since_time + static_cast<double>(step - clock.since_step) * clock.dt;
}

Clock continued(const Clock& clock, std::uint64_t step, double dt) {
  if (clock.dt == 0) return {dt};
  return clock.dt == dt ? clock : Clock{dt, step, time_at(clock, step)};
}

}  // namespace carom::dynamics
