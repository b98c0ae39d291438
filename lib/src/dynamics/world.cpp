#include "carom/world.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/admission.hpp"
#include "dynamics/clock.hpp"
#include "dynamics/contact_law.hpp"
#include "dynamics/greatest.hpp"
#include "dynamics/integrator.hpp"
#include "dynamics/measures.hpp"
#include "dynamics/neighborhood.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/stopwatch.hpp"

namespace carom {

class World::Impl {
 public:
  explicit Impl(const WorldOptions& given)
      : options(given),
        team(given.threads),
        integrator_(given),
        neighborhood_(given),
        walls_(given.walls),
        law_(std::visit([](const auto& law) { return dynamics::make_law(law); }, given.law)) {}

  void step() {
    // A world whose contacts are too many to list is refused here, before anything has moved.
    if (!contacts_known_) find_contacts();
    kick_and_drift();
    find_contacts();
    kick();
    apply_law();
    ++steps;
    report_runaway();
  }

  std::uint64_t contact_count() {
    if (!contacts_known_) find_contacts();
    return live_.count();
  }

  void note_other_balls() {
    neighborhood_.invalidate();
    contacts_known_ = false;
  }

  WorldOptions options;
  WorldStats stats;
  parallel::Team team;
  dynamics::BallStore balls;
  std::uint64_t steps = 0;
  Id next_id = 0;
  double remainder = 0;

 private:
  // One pass, so that each block of balls is fetched from memory once.
  void kick_and_drift() {
    parallel::Stopwatch watch;
    contacts_known_ = false;
    neighborhood_.note_step(
        dynamics::greatest_of_blocks(balls.size(), team, [&](std::size_t begin, std::size_t end) {
          integrator_.kick(balls, begin, end);
          integrator_.drift(balls, begin, end);
          return neighborhood_.squared_travel(balls, begin, end);
        }));
    stats.integrate_seconds += watch.lap();
  }

  void find_contacts() {
    if (neighborhood_.stale()) rebuild();
    parallel::Stopwatch watch;
    live_.find(neighborhood_.candidates(), balls, team);
    contacts_known_ = true;
    stats.contact_seconds += watch.lap();
  }

  void rebuild() {
    parallel::Stopwatch watch;
    neighborhood_.rebuild(balls, team);
    walls_.find_near(balls, neighborhood_.skin(), team);
    stats.search_seconds += watch.lap();
    stats.candidates = neighborhood_.candidates().pairs().size();
    stats.skin = neighborhood_.skin();
    ++stats.rebuilds;
  }

  void kick() {
    parallel::Stopwatch watch;
    team.for_each_block(
        balls.size(), dynamics::kBallGrain,
        [&](std::size_t begin, std::size_t end, std::size_t) { integrator_.kick(balls, begin, end); });
    stats.integrate_seconds += watch.lap();
  }

  void apply_law() {
    parallel::Stopwatch watch;
    law_->change_velocities(balls, {neighborhood_.candidates(), live_, walls_}, team);
    stats.law_seconds += watch.lap();
  }

  void report_runaway() {
    if (const std::optional<Id> id = integrator_.take_runaway()) {
      throw Error("step " + std::to_string(steps) + ": the ball with id " + std::to_string(*id) +
                  " would fly past 1e150, and was stopped");
    }
  }

  dynamics::Integrator integrator_;
  dynamics::Neighborhood neighborhood_;
  dynamics::LiveContacts live_;
  dynamics::Walls walls_;
  std::unique_ptr<dynamics::ContactLaw> law_;
  bool contacts_known_ = false;
};

World::World(const WorldOptions& options) {
  const parallel::StandardFloatMode mode;
  check_threads(options.threads);
  impl_ = std::make_unique<Impl>(options);
}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::vector<Id> World::add(const Balls& balls) {
  const parallel::StandardFloatMode mode;
  std::vector<Id> ids = dynamics::admit(balls, impl_->balls, impl_->next_id);
  if (!ids.empty()) impl_->note_other_balls();
  return ids;
}

Id World::add(const Ball& ball) { return add(dynamics::as_balls(ball)).front(); }

void World::remove(std::span<const Id> ids) {
  if (ids.empty()) return;
  dynamics::BallStore staying;
  staying.gather(impl_->balls, dynamics::slots_without(ids, impl_->balls), impl_->team);
  impl_->balls = std::move(staying);
  impl_->note_other_balls();
}

void World::remove(Id id) { remove({&id, 1}); }

void World::step(std::uint64_t count) {
  const parallel::StandardFloatMode mode;
  for (std::uint64_t taken = 0; taken < count; ++taken) impl_->step();
}

std::uint64_t World::advance(double elapsed) {
  const parallel::StandardFloatMode mode;
  const auto [count, remainder] = dynamics::whole_steps(elapsed, impl_->remainder, impl_->options.dt);
  impl_->remainder = remainder;
  step(count);
  return count;
}

std::size_t World::size() const { return impl_->balls.size(); }
std::uint64_t World::steps() const { return impl_->steps; }

double World::time() const {
  const parallel::StandardFloatMode mode;
  return static_cast<double>(impl_->steps) * impl_->options.dt;
}

Balls World::balls() const {
  dynamics::SlotOrder order;
  return impl_->balls.copy(order.by_id(impl_->balls, impl_->team), impl_->team);
}

std::uint64_t World::digest() const { return dynamics::digest(impl_->balls, impl_->team); }

double World::kinetic_energy() const {
  const parallel::StandardFloatMode mode;
  return dynamics::kinetic_energy(impl_->balls, impl_->team);
}

double World::rotational_energy() const {
  const parallel::StandardFloatMode mode;
  return dynamics::rotational_energy(impl_->balls, impl_->team);
}

std::uint64_t World::contact_count() const {
  const parallel::StandardFloatMode mode;
  return impl_->contact_count();
}

State World::state() const {
  return {.balls = balls(), .steps = impl_->steps, .next_id = impl_->next_id, .remainder = impl_->remainder};
}

void World::restore(const State& state) {
  const parallel::StandardFloatMode mode;
  check_coordinate("remainder", state.remainder);
  dynamics::BallStore balls;
  Id above_all = 0;
  dynamics::admit(state.balls, balls, above_all);
  impl_->balls = std::move(balls);
  impl_->steps = state.steps;
  impl_->next_id = std::max(state.next_id, above_all);
  impl_->remainder = state.remainder;
  impl_->note_other_balls();
}

const WorldOptions& World::options() const { return impl_->options; }
const WorldStats& World::stats() const { return impl_->stats; }

}  // namespace carom
