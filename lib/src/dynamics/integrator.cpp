#include "dynamics/integrator.hpp"

#include <algorithm>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::dynamics {

Integrator::Integrator(const WorldOptions& options)
    : dt_(options.dt), half_kick_((0.5 * options.dt) * options.gravity) {
  if (dt_ == 0 || !is_length(dt_)) {
    throw Error("dt is " + to_text(dt_) + "; it must be positive and at most 1e150");
  }
  check_vector("gravity", options.gravity);
}

void Integrator::kick(BallStore& balls, std::size_t begin, std::size_t end) const {
  const Vec3 half_kick = half_kick_;
  if (half_kick == Vec3{}) return;
  for (std::size_t slot = begin; slot < end; ++slot) {
    if (!balls.frozen[slot]) balls.velocity[slot] += half_kick;
  }
}

void Integrator::drift(BallStore& balls, std::size_t begin, std::size_t end) {
  const double dt = dt_;
  for (std::size_t slot = begin; slot < end; ++slot) {
    if (balls.frozen[slot]) continue;
    const Vec3 center = balls.sphere[slot].center + dt * balls.velocity[slot];
    if (is_coordinate(center.x) && is_coordinate(center.y) && is_coordinate(center.z)) [[likely]] {
      balls.sphere[slot].center = center;
    } else {
      balls.velocity[slot] = {};
      note_runaway(balls.id[slot]);
    }
  }
}

void Integrator::note_runaway(Id id) {
  const std::scoped_lock lock(runaway_mutex_);
  runaway_ = std::min(id, runaway_.value_or(id));
}

std::optional<Id> Integrator::take_runaway() { return std::exchange(runaway_, std::nullopt); }

}  // namespace carom::dynamics
