#include "dynamics/step/flow/inflow.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/state/clock.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/clumps/forming.hpp"
#include "geometry/columns.hpp"
#include "geometry/limits.hpp"
#include "insertion/placer.hpp"
#include "options/declared.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

using insertion::Grain;

/// The time that a new ball needs to move by its diameter. It is long enough for a rebuild to be worth it,
/// and short enough that a pour is never far ahead of its rate.
double usual_interval(const Pour& pour, double diameter, const WorldOptions& options) {
  constexpr double kShortestSteps = 20;
  constexpr double kLongestSteps = 100;
  const double speed = length(pour.grains.velocity) + pour.grains.velocity_spread;
  const double final_speed = std::sqrt(speed * speed + 2 * length(options.gravity) * diameter);
  if (final_speed == 0) return kLongestSteps * options.dt;
  const double time = 2 * diameter / (speed + final_speed);
  // With a very long step, a batch would no longer fit.
  constexpr double kMostDiameters = 4;
  return std::clamp(time, std::min(kShortestSteps * options.dt, kMostDiameters * time),
                    kLongestSteps * options.dt);
}

Grains seeded(Grains grains, std::uint64_t turn) {
  if (grains.seed == kOwnSeed) grains.seed = own_seed(turn);
  return grains;
}

double room_of(std::span<const Grain> grains, const insertion::GrainSupply& supply) {
  double volume = 0;
  for (const Grain& grain : grains) volume += supply.room_of(grain.sphere.radius);
  return volume;
}

std::uint64_t as_count(double number) {
  return number > 0 ? static_cast<std::uint64_t>(std::min(number, 0x1p62)) : 0;
}

std::uint64_t steps_between_batches(const Pour& pour, const insertion::GrainSupply& supply,
                                    const WorldOptions& options) {
  const double interval = pour.interval.value_or(
      usual_interval(pour, 2 * supply.reach() * supply.sizes().greatest_radius(), options));
  return as_count(std::max(interval / options.dt + 0.5, 1.0));
}

}  // namespace

// Turn 0 has seed 1, and the others are far from any seed that a person would choose.
std::uint64_t own_seed(std::uint64_t turn) { return 1 + (mix(turn) - mix(0)); }

bool is_past_batch_limit(const Pour& pour, const WorldOptions& options) {
  const insertion::GrainSupply supply(pour.grains, "pour");
  const double time = std::min(static_cast<double>(steps_between_batches(pour, supply, options)) * options.dt,
                               pour.stop - pour.start);
  const double mass =
      std::min(pour.mass_rate ? *pour.mass_rate * time : HUGE_VAL, pour.mass.value_or(HUGE_VAL));
  return pour.count.value_or(kMostRows + 1) > kMostRows && (!pour.rate || *pour.rate * time > kMostRows) &&
         (mass == HUGE_VAL || mass / pour.grains.density / supply.mean_volume() > kMostRows);
}

Inlet::Inlet(const Region& given_region, const Grains& grains, std::uint64_t turn, const Setup& setup,
             const std::string& name)
    : region(given_region, name, setup.flatness), supply(seeded(grains, turn), name, setup.flatness) {
  try {
    for (const double radius : {supply.sizes().least_radius(), supply.sizes().greatest_radius()}) {
      const std::array<Grain, 2> sample{{{0, {setup.flatness.in_plane(region.bounds().min), radius}},
                                         {1, {setup.flatness.in_plane(region.bounds().max), radius}}}};
      check_admissible(NewBalls(supply.as_balls(sample, setup.cell)), setup);
    }
    if (supply.has_clumps())
      check_clump_fits("a clump", supply.reach() * supply.sizes().greatest_radius(), setup.cell);
  } catch (const Error& error) {
    throw Error(name + ": its balls would be refused: " + error.what());
  }
}

Box Inlet::reach_of(const insertion::RegionShape& slab) const {
  // A new ball may slide by its radius.
  return grown(slab.bounds(), 4 * supply.reach() * supply.sizes().greatest_radius());
}

bool Inlet::is_in_reach(const Box& reach, const Sphere& ball, const PeriodicCell& cell) {
  return is_present(ball) && cell.could_meet(reach, grown({ball.center, ball.center}, 2 * ball.radius));
}

std::vector<Grain> Inlet::place(std::vector<Grain>& waiting, const insertion::RegionShape& slab,
                                std::uint64_t turn, std::vector<Sphere> standing,
                                const Snapshot& world) const {
  // So that no batch is offered the places of an earlier one.
  const std::uint64_t seed =
      mix(mix(supply.grains().seed) + world.state.steps) + world.state.next_id + (turn << 40);
  return insertion::Placer({slab, supply, world.walls.all(), world.setup.options.domain, seed},
                           std::move(standing), world.setup.options.threads, world.setup.team)
      .place(waiting);
}

PourSource::PourSource(const Pour& pour, std::size_t number, const Setup& setup)
    : pour_(pour),
      name_("pour " + std::to_string(number)),
      inlet_(pour.region, pour.grains, turn_of_pour(number), setup, name_) {
  if (pour.rate.has_value() == pour.mass_rate.has_value())
    throw Error(name_ + ": give one of rate and mass_rate");
  options::check_numbers(pour, name_ + ": ");
  check_times(pour.start, pour.stop, name_);
  steps_between_ = steps_between_batches(pour, inlet_.supply, setup.options);
  if (is_past_batch_limit(pour, setup.options))
    throw Error(name_ + ": at this " + (pour.rate ? "rate" : "mass_rate") +
                ", more balls are due in one batch than the limit of 2^32 - 1; to pour as fast as there is "
                "room, give a count");
}

std::uint64_t PourSource::first_step(const Clock& clock) const {
  return clock.since_step + as_count(steps_to_reach(pour_.start - clock.since_time, clock.dt));
}

bool PourSource::is_due(const WorldState& state) const {
  const std::uint64_t first = first_step(state.clock);
  return state.steps >= first && (state.steps - first) % steps_between_ == 0 && !is_over(state);
}

// The last batch is the first at or after the stop, and has only the balls that were still waiting.
bool PourSource::is_over(const WorldState& state) const {
  const std::uint64_t first = first_step(state.clock);
  if (state.steps <= first) return state.clock.since_time > pour_.stop;
  const std::uint64_t latest_batch = state.steps - 1 - (state.steps - 1 - first) % steps_between_;
  return time_at(state.clock, latest_batch) >= pour_.stop;
}

bool PourSource::is_done(const PourState& progress, const WorldState& state) const {
  const double next_mass = inlet_.supply.mass_of(inlet_.supply[progress.drawn.balls].sphere.radius);
  return is_over(state) || (progress.waiting.empty() && !due_by(kNever).exceeds(progress.drawn, next_mass));
}

Balls PourSource::next_batch(PourState& progress, const Snapshot& world) const {
  std::vector<Grain> waiting;
  waiting.reserve(progress.waiting.size());
  for (const std::uint64_t number : progress.waiting) waiting.push_back(inlet_.supply[number]);
  draw(due_by(time_at(world.state.clock, world.state.steps + steps_between_)), progress, waiting);
  if (waiting.empty()) return {};
  const std::vector<Grain> placed = place_in_order(waiting, world);
  Balls batch = inlet_.supply.as_balls(placed, world.setup.cell);
  number_from(world.state.next_id, batch);
  inlet_.supply.number_clumps(batch);
  progress.waiting.clear();
  for (const Grain& grain : waiting) progress.waiting.push_back(grain.number);
  progress.poured.balls += placed.size();
  for (const Grain& grain : placed) progress.poured.mass += inlet_.supply.mass_of(grain.sphere.radius);
  return batch;
}

std::optional<std::string> PourSource::shortfall(const PourState& progress, const WorldState& state) const {
  if (progress.waiting.empty()) return std::nullopt;
  const double now = state.time();
  // A few balls of the latest batch may well wait, in a pour that keeps up.
  const double grace = now >= pour_.stop ? 0
                                         : std::min(static_cast<double>(steps_between_) * state.clock.dt,
                                                    0.05 * (now - pour_.start));
  const double next_mass = inlet_.supply.mass_of(inlet_.supply[progress.waiting.front()].sphere.radius);
  if (!due_by(now - grace).exceeds(progress.poured, next_mass)) return std::nullopt;
  const Due due = due_by(now);
  const bool by_count =
      due.balls * progress.drawn.mass <= due.mass * static_cast<double>(progress.drawn.balls);
  return name_ + " has had room for only " +
         (by_count ? std::to_string(progress.poured.balls) + " of the " +
                         std::to_string(as_count(due.balls + 0.5)) + " balls that are due"
                   : "a mass of " + to_text(rounded(progress.poured.mass, 4)) + " of the " +
                         to_text(rounded(due.mass, 4)) + " that is due");
}

PourSource::Due PourSource::due_by(double time) const {
  const double elapsed = std::min(time, pour_.stop) - pour_.start;
  return {std::min(pour_.rate ? *pour_.rate * elapsed : HUGE_VAL,
                   pour_.count ? static_cast<double>(*pour_.count) : HUGE_VAL),
          std::min(pour_.mass_rate ? *pour_.mass_rate * elapsed : HUGE_VAL, pour_.mass.value_or(HUGE_VAL))};
}

void PourSource::draw(const Due& due, PourState& progress, std::vector<Grain>& waiting) const {
  for (double volume = room_of(waiting, inlet_.supply);
       volume <= options::kMostPacking * inlet_.region.volume();) {
    const Grain grain = inlet_.supply[progress.drawn.balls];
    const double mass = inlet_.supply.mass_of(grain.sphere.radius);
    if (!due.exceeds(progress.drawn, mass)) return;
    waiting.push_back(grain);
    volume += inlet_.supply.room_of(grain.sphere.radius);
    ++progress.drawn.balls;
    progress.drawn.mass += mass;
  }
}

/// A crowded region has more room for some sizes than for others. So no ball may pass one that waits: fewer
/// and fewer are offered, until those that find room are the first in line.
std::vector<Grain> PourSource::place_in_order(std::vector<Grain>& waiting, const Snapshot& world) const {
  constexpr double kShareToRetry = 0.9;
  // Every process places the same batch.
  const Box reach = inlet_.reach_of(inlet_.region);
  const std::span<const Sphere> own = world.state.balls.own_spheres();
  const std::vector<Sphere> standing = world.setup.ranks->gathered(parallel::collect<Sphere>(
      own.size(), kBallGrain, world.setup.team, [&](std::size_t slot, std::vector<Sphere>& near) {
        if (Inlet::is_in_reach(reach, own[slot], world.setup.cell)) near.push_back(own[slot]);
      }));
  const insertion::SizeDistribution& sizes = inlet_.supply.sizes();
  if (sizes.least_radius() == sizes.greatest_radius())
    return inlet_.place(waiting, inlet_.region, 0, standing, world);
  std::vector<Grain> offered = waiting;
  while (true) {
    std::vector<Grain> placed = inlet_.place(offered, inlet_.region, 0, standing, world);
    if (placed.empty() || offered.empty() || placed.back().number < offered.front().number) {
      waiting.erase(waiting.begin(), waiting.begin() + std::ssize(placed));
      return placed;
    }
    offered.assign(1, waiting.front());
    double room = kShareToRetry * room_of(placed, inlet_.supply) - room_of(offered, inlet_.supply);
    for (std::size_t k = 1; (room -= inlet_.supply.room_of(waiting[k].sphere.radius)) > 0; ++k)
      offered.push_back(waiting[k]);
  }
}

}  // namespace carom::dynamics
