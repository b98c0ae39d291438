#include "dynamics/inflow.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/admission.hpp"
#include "dynamics/engine.hpp"
#include "equipment/placer.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

using equipment::check_positive;
using equipment::Grain;

/// No arrangement that chance finds fills more of a region, so no more than this is ever drawn for one.
constexpr double kMostPacking = 0.8;

/// The grains of a fill, or the first of them if all could never fit.
struct Drawing {
  std::vector<Grain> grains;
  bool is_complete = false;
};

/// About how many balls make up a volume.
double count_for(double volume, const Inlet& inlet) {
  constexpr int kSample = 1024;
  double sampled = 0;
  for (int number = 0; number < kSample; ++number) sampled += ball_mass(inlet.supply[number].sphere.radius);
  return volume / (sampled / kSample);
}

Drawing draw_fill(const Fill& fill, const Inlet& inlet) {
  if (fill.mass) check_positive("fill: mass", *fill.mass);
  if (fill.packing_fraction) check_positive("fill: packing_fraction", *fill.packing_fraction);
  if (std::ranges::count(
          std::array{fill.count.has_value(), fill.mass.has_value(), fill.packing_fraction.has_value()},
          true) != 1)
    throw Error("fill: give one of count, mass and packing_fraction");
  const double volume = fill.mass               ? *fill.mass / fill.grains.density
                        : fill.packing_fraction ? *fill.packing_fraction * inlet.region.volume()
                                                : HUGE_VAL;
  const std::uint64_t count = fill.count.value_or(~std::uint64_t{0});
  const double room = kMostPacking * inlet.region.volume();
  if (count > kMostRows && count_for(std::min(volume, room), inlet) > kMostRows)
    throw Error("fill: a world holds at most 2^32 - 1 balls");

  Drawing drawing;
  for (double drawn = 0;;) {
    const Grain grain = inlet.supply[drawing.grains.size()];
    const double its_volume = ball_mass(grain.sphere.radius);
    drawing.is_complete = grain.number == count || drawn + 0.5 * its_volume > volume;
    if (drawing.is_complete || drawn > room) return drawing;
    drawing.grains.push_back(grain);
    drawn += its_volume;
  }
}

/// Cheap, and true if in doubt.
bool could_touch(const equipment::RegionShape& region, const Sphere& ball, const Lattice& lattice) {
  if (lattice.is_open()) return region.depth(ball.center) >= -2 * ball.radius;
  const Box bounds = region.bounds();
  const Vec3 middle_of_region = middle(bounds);
  const double reach = 0.5 * length(bounds.max - bounds.min) + 2 * ball.radius;
  const Vec3 offset = ball.center - middle_of_region;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool is_fixed =
        lattice.edge(0)[axis] == 0 && lattice.edge(1)[axis] == 0 && lattice.edge(2)[axis] == 0;
    if (is_fixed && std::abs(offset[axis]) > 0.5 * (bounds.max[axis] - bounds.min[axis]) + 2 * ball.radius)
      return false;
  }
  return reach >= 0.5 * lattice.least_width() || length(lattice.shortest(offset).offset) <= reach;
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

std::vector<Grain> Inlet::place(std::vector<Grain>& waiting, const Engine& engine) const {
  // So that no batch is offered the places of an earlier one.
  const std::uint64_t seed = mix(mix(supply.grains().seed) + engine.steps) + engine.next_id;
  // Every process places the same balls, and so needs all that they could touch.
  std::vector<Sphere> near;
  for (const Sphere& ball : engine.balls.own_spheres()) {
    if (is_present(ball) && could_touch(region, ball, engine.lattice)) near.push_back(ball);
  }
  return equipment::Placer({region, engine.walls.all(), engine.options.domain, seed},
                           engine.partners->gathered(std::move(near)), engine.options.threads, engine.team)
      .place(waiting);
}

std::vector<Id> fill(const Fill& fill, Engine& engine) {
  const Inlet inlet(fill.region, fill.grains, engine, "fill");
  auto [waiting, is_complete] = draw_fill(fill, inlet);
  const std::size_t drawn = waiting.size();
  const std::vector<Grain> placed = inlet.place(waiting, engine);
  if (is_complete && waiting.empty()) return engine.add_common(inlet.supply.as_balls(placed));
  const std::string asked = fill.count    ? std::to_string(*fill.count)
                            : is_complete ? std::to_string(drawn)
                                          : "more than " + std::to_string(drawn);
  throw Error("fill: only " + std::to_string(placed.size()) + " of " + asked +
              " balls fitted. Balls placed at random fill about 40% of the free space; use a larger region, "
              "or pour them");
}

Spout::Spout(const Pour& pour, const Engine& engine, const std::string& name)
    : pour_(pour), inlet_(pour.region, pour.grains, engine, name) {
  if (pour.rate.has_value() == pour.mass_rate.has_value())
    throw Error(name + ": give one of rate and mass_rate");
  if (pour.rate) check_positive(name + ": rate", *pour.rate);
  if (pour.mass_rate) check_positive(name + ": mass_rate", *pour.mass_rate);
  if (pour.mass) check_positive(name + ": mass", *pour.mass);
  if (pour.interval) check_positive(name + ": interval", *pour.interval);
  equipment::check_times(pour.start, pour.stop, name);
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
  Balls batch = inlet_.supply.as_balls(inlet_.place(waiting, engine));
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
    if (volume > kMostPacking * inlet_.region.volume()) return;
    waiting.push_back(grain);
    volume += ball_mass(grain.sphere.radius);
    drawn.mass += mass;
  }
}

}  // namespace carom::dynamics
