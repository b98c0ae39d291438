#include "io/scene/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "dynamics/state/clock.hpp"

namespace carom::io {
namespace {

/// Whether whole steps of `dt` lead from the clock's start to `end`, but for rounding.
bool ends_at(const Clock& clock, double end) {
  const double steps = (end - clock.since_time) / clock.dt;
  return std::abs(steps - std::round(steps)) <= 1e-6 + 1e-15 * steps;
}

double chosen_step(const Scene& scene, const Clock& clock, double now) {
  const double safe = scene.suggested_dt;
  const bool is_safe = clock.dt > 0 && dynamics::steps_to_reach(clock.dt, safe) <= 1;
  // So that a resumed run has the bits of an unbroken one.
  if (is_safe && (!scene.duration || ends_at(clock, *scene.duration))) return clock.dt;
  const double left = scene.duration.value_or(now) - now;
  return left > 0 ? left / std::max(dynamics::steps_to_reach(left, safe), 1.0) : safe;
}

}  // namespace

void schedule(Scene& scene, const State& state) {
  const double now = dynamics::time_at(state.clock, state.steps);
  if (scene.dt_is_suggested) scene.options.dt = chosen_step(scene, state.clock, now);
  if (!scene.duration) return;
  const Clock clock = dynamics::continued(state.clock, state.steps, scene.options.dt);
  const double last_step =
      static_cast<double>(clock.since_step) + std::round((*scene.duration - clock.since_time) / clock.dt);
  if (last_step >= 0x1p63) throw Error("world.duration needs more than 2^63 steps");
  scene.last_step = static_cast<std::uint64_t>(std::max(last_step, 0.0));
}

}  // namespace carom::io
