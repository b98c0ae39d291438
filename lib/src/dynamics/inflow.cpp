#include "dynamics/inflow.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/admission.hpp"
#include "dynamics/engine.hpp"
#include "equipment/placer.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

using equipment::Grain;

/// Cheap, and true if in doubt.
bool could_touch(const Box& box, const Sphere& ball, const Lattice& lattice) {
  const Vec3 offset = ball.center - middle(box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto leans_along_it = [&](std::size_t other) {
      return other != axis && lattice.edge(other)[axis] != 0;
    };
    if (leans_along_it(1) || leans_along_it(2)) continue;
    const double period = lattice.edge(axis)[axis];
    const double distance = std::abs(period > 0 ? std::remainder(offset[axis], period) : offset[axis]);
    if (distance > 0.5 * (box.max[axis] - box.min[axis]) + 2 * ball.radius) return false;
  }
  return true;
}

/// Long enough for a new ball to move by its diameter, and for a rebuild to be worth it.
double usual_interval(const Pour& pour, double diameter, const WorldOptions& options) {
  constexpr double kFewestSteps = 20;
  constexpr double kStepsAtRest = 100;
  const double speed = length(pour.grains.velocity) + pour.grains.velocity_spread;
  const double final_speed = std::sqrt(speed * speed + 2 * length(options.gravity) * diameter);
  if (final_speed == 0) return kStepsAtRest * options.dt;
  return std::max(2 * diameter / (speed + final_speed), kFewestSteps * options.dt);
}

}  // namespace

Inlet::Inlet(const Region& given_region, const Grains& grains, const Engine& engine, const std::string& name)
    : region(given_region, name), supply(grains, name) {
  try {
    for (const double radius : {supply.sizes().least_radius(), supply.sizes().greatest_radius()}) {
      const std::array<Grain, 2> sample{
          {{0, {region.bounds().min, radius}}, {1, {region.bounds().max, radius}}}};
      check_admissible(supply.as_balls(sample), engine);
    }
  } catch (const Error& error) {
    throw Error(name + ": it cannot make " + error.what());
  }
}

std::vector<Grain> Inlet::place(std::vector<Grain>& waiting, const equipment::RegionShape& slab,
                                std::uint64_t slab_number, std::span<const Grain> earlier,
                                const Engine& engine) const {
  // So that no batch is offered the places of an earlier one.
  const std::uint64_t seed =
      mix(mix(supply.grains().seed) + engine.steps) + engine.next_id + (slab_number << 40);
  // Every process places the same balls, and so needs all that they could touch, even after they slide.
  const Box reach = grown(slab.bounds(), 4 * supply.sizes().greatest_radius());
  std::vector<Sphere> near;
  const auto consider = [&](const Sphere& ball) {
    if (is_present(ball) && could_touch(reach, ball, engine.lattice)) near.push_back(ball);
  };
  for (const Sphere& ball : engine.balls.own_spheres()) consider(ball);
  for (const Grain& grain : earlier) consider(grain.sphere);
  return equipment::Placer({slab, engine.walls.all(), engine.options.domain, seed},
                           engine.partners->gathered(std::move(near)), engine.options.threads, engine.team)
      .place(waiting);
}

Spout::Spout(const Pour& pour, const Engine& engine, const std::string& name)
    : pour_(pour), inlet_(pour.region, pour.grains, engine, name) {
  if (pour.rate.has_value() == pour.mass_rate.has_value())
    throw Error(name + ": give one of rate and mass_rate");
  if (pour.rate) check_positive(name + ": rate", *pour.rate);
  if (pour.mass_rate) check_positive(name + ": mass_rate", *pour.mass_rate);
  if (pour.mass) check_positive(name + ": mass", *pour.mass);
  if (pour.interval) check_positive(name + ": interval", *pour.interval);
  check_times(pour.start, pour.stop, name);
  const double diameter = 2 * inlet_.supply.sizes().greatest_radius();
  const double interval = pour.interval.value_or(usual_interval(pour, diameter, engine.options));
  steps_between_ = static_cast<std::uint64_t>(std::clamp(interval / engine.options.dt + 0.5, 1.0, 0x1p62));
}

bool Spout::is_due(const Engine& engine) const {
  if (engine.steps % steps_between_ != 0 || engine.time() <= pour_.start) return false;
  // The last batch is the first at or after the stop.
  return static_cast<double>(engine.steps - steps_between_) * engine.options.dt < pour_.stop;
}

Balls Spout::next_batch(PourState& progress, const Engine& engine) const {
  std::vector<Grain> waiting;
  waiting.reserve(progress.waiting.size());
  for (const std::uint64_t number : progress.waiting) waiting.push_back(inlet_.supply[number]);
  draw_due(engine.time(), progress, waiting);
  if (waiting.empty()) return {};
  Balls batch = inlet_.supply.as_balls(inlet_.place(waiting, inlet_.region, 0, {}, engine));
  progress.waiting.clear();
  for (const Grain& grain : waiting) progress.waiting.push_back(grain.number);
  progress.poured.balls += batch.size();
  for (const double mass : batch.mass) progress.poured.mass += mass;
  return batch;
}

void Spout::draw_due(double time, PourState& progress, std::vector<Grain>& waiting) const {
  const double elapsed = std::min(time, pour_.stop) - pour_.start;
  const double due_count = pour_.rate ? *pour_.rate * elapsed : HUGE_VAL;
  const double due_mass =
      std::min(pour_.mass_rate ? *pour_.mass_rate * elapsed : HUGE_VAL, pour_.mass.value_or(HUGE_VAL));
  double volume = 0;
  for (const Grain& grain : waiting) volume += ball_mass(grain.sphere.radius);
  for (Tally& drawn = progress.drawn; drawn.balls < pour_.count.value_or(~std::uint64_t{0}); ++drawn.balls) {
    const Grain grain = inlet_.supply[drawn.balls];
    const double mass = inlet_.supply.mass_of(grain.sphere.radius);
    if (static_cast<double>(drawn.balls) + 0.5 > due_count || drawn.mass + 0.5 * mass > due_mass) return;
    if (volume > Inlet::kMostPacking * inlet_.region.volume()) return;
    waiting.push_back(grain);
    volume += ball_mass(grain.sphere.radius);
    drawn.mass += mass;
  }
}

}  // namespace carom::dynamics
