#include "carom/world.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/observe/observation.hpp"
#include "dynamics/observe/time_step.hpp"
#include "dynamics/saved_state.hpp"
#include "dynamics/state/clock.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/engine.hpp"
#include "dynamics/step/fill.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"

namespace carom {

World::World(const WorldOptions& options) {
  const parallel::StandardFloatMode mode;
  check_threads(options.threads);
  engine_ = std::make_unique<dynamics::Engine>(options);
}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::vector<Id> World::add(const Balls& balls) {
  const parallel::StandardFloatMode mode;
  return engine_->add(balls);
}

Id World::add(const Ball& ball) { return add(dynamics::as_balls(ball)).front(); }

std::vector<Id> World::fill(const Fill& fill) {
  const parallel::StandardFloatMode mode;
  return dynamics::fill(fill, *engine_);
}

void World::remove(std::span<const Id> ids) {
  const parallel::StandardFloatMode mode;
  engine_->remove(ids);
}

void World::remove(Id id) { remove(std::span(&id, 1)); }

void World::set_force(std::span<const Id> ids, std::span<const Vec3> forces) {
  const parallel::StandardFloatMode mode;
  engine_->set_force(ids, forces);
}

void World::set_force(Id id, Vec3 force) { set_force(std::span(&id, 1), std::span(&force, 1)); }

void World::step(std::uint64_t count) {
  const parallel::StandardFloatMode mode;
  engine_->step(count);
}

std::uint64_t World::advance(double elapsed) {
  const parallel::StandardFloatMode mode;
  const auto [count, remainder] = dynamics::whole_steps(elapsed, engine_->remainder, engine_->options.dt);
  engine_->remainder = remainder;
  step(count);
  return count;
}

std::size_t World::size() const { return engine_->size(); }
std::uint64_t World::steps() const { return engine_->steps; }

double World::time() const {
  const parallel::StandardFloatMode mode;
  return engine_->time();
}

Balls World::balls() const {
  return engine_->balls.copy(engine_->balls.slots_by_id(engine_->team), engine_->team);
}

std::uint64_t World::digest() const {
  return engine_->ranks->total(dynamics::digest(engine_->balls, engine_->team));
}

std::uint64_t World::contact_count() const {
  const parallel::StandardFloatMode mode;
  std::uint64_t count = 0;
  for (const dynamics::Patch& patch : engine_->touching().patches)
    count += patch.owned_contact_count() - patch.wall_contacts.size();
  return engine_->ranks->total(count);
}

std::vector<LiveContact> World::contacts() const {
  const parallel::StandardFloatMode mode;
  return dynamics::live_contacts(*engine_);
}

Measures World::measure(const std::optional<Box>& region) const {
  const parallel::StandardFloatMode mode;
  return dynamics::measure(*engine_, region);
}

std::vector<WallLoad> World::wall_loads() const {
  const parallel::StandardFloatMode mode;
  return dynamics::wall_loads(*engine_);
}

double World::deepest_overlap() const {
  const parallel::StandardFloatMode mode;
  return std::max(dynamics::deepest_overlap_in_steps(*engine_), measure().deepest_overlap);
}

void World::restart_averages() { engine_->averages.emplace(); }

std::vector<WallLoad> World::mean_wall_loads() const {
  const parallel::StandardFloatMode mode;
  return dynamics::mean_wall_loads(*engine_);
}

std::vector<Tally> World::pour_tallies() const {
  std::vector<Tally> tallies(engine_->pours.size());
  std::ranges::transform(engine_->pours, tallies.begin(), &PourState::poured);
  return tallies;
}

std::vector<Tally> World::outlet_tallies() const { return engine_->outlets.tallies; }

std::vector<ContactEvent> World::take_events() {
  if (!engine_->options.record_events)
    throw Error("this world keeps no events; set record_events in its options");
  return std::exchange(engine_->events.waiting, {});
}

std::vector<std::string> World::warnings() const {
  const parallel::StandardFloatMode mode;
  std::vector<std::string> sentences;
  for (dynamics::Warning& warning : dynamics::warnings(*engine_))
    sentences.push_back(std::move(warning.text));
  return sentences;
}

State World::state() const {
  const parallel::StandardFloatMode mode;
  return dynamics::save(*engine_);
}

void World::restore(const State& state) {
  const parallel::StandardFloatMode mode;
  dynamics::restore(state, *engine_);
}

const WorldOptions& World::options() const { return engine_->options; }
const WorldStats& World::stats() const { return engine_->stats; }

double suggest_dt(const Balls& balls, WorldOptions options, std::span<const Fill> fills) {
  const parallel::StandardFloatMode mode;
  check_threads(options.threads);
  options.dt = dynamics::kProbingStep;
  dynamics::Engine engine(options);
  engine.add(balls);
  return dynamics::suggested_step(engine, fills);
}

}  // namespace carom
