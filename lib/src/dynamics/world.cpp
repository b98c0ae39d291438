#include "carom/world.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/observe/observation.hpp"
#include "dynamics/observe/time_step.hpp"
#include "dynamics/observe/warnings.hpp"
#include "dynamics/probing/fields.hpp"
#include "dynamics/probing/probes.hpp"
#include "dynamics/restoring.hpp"
#include "dynamics/saving.hpp"
#include "dynamics/staging/staged_run.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/engine.hpp"
#include "dynamics/step/flow/fill.hpp"
#include "parallel/float_mode.hpp"
#include "walls/wall_changes.hpp"

namespace carom {
namespace {

void check_records_events(const WorldOptions& options) {
  if (!options.record_events) throw Error("this world keeps no events; set record_events in its options");
}

void check_wall_number(std::size_t number, const WorldOptions& options) {
  if (number >= options.walls.size())
    throw Error("there is no wall " + std::to_string(number) + "; the world has " +
                std::to_string(options.walls.size()));
}

template <class Change>
void change_options(World& world, const Change& change) {
  WorldOptions options = world.options();
  change(options);
  world.set_options(options);
}

}  // namespace

using parallel::StandardFloatMode;

World::World(const WorldOptions& options) {
  const StandardFloatMode mode;
  engine_ = dynamics::make_engine(options);
}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::vector<Id> World::add(const Balls& balls) {
  const StandardFloatMode mode;
  return engine_->add(dynamics::NewBalls(balls));
}

Id World::add(const Ball& ball) { return add(dynamics::as_balls(ball)).front(); }

std::vector<Id> World::add(const Vec3Rows& centers, const Column& radii, const Vec3Rows& velocities) {
  const StandardFloatMode mode;
  return engine_->add({centers, radii, velocities});
}

std::vector<Id> World::fill(const Fill& fill) {
  const StandardFloatMode mode;
  engine_->check_idle();
  return dynamics::fill(fill, *engine_);
}

void World::remove(std::span<const Id> ids) {
  const StandardFloatMode mode;
  engine_->remove(ids);
}

void World::remove(Id id) { remove(std::span(&id, 1)); }

void World::set_force(std::span<const Id> ids, const Vec3Rows& forces) {
  const StandardFloatMode mode;
  engine_->set_external(&Load::force, ids, forces);
}

void World::set_torque(std::span<const Id> ids, const Vec3Rows& torques) {
  const StandardFloatMode mode;
  engine_->set_external(&Load::torque, ids, torques);
}

void World::set_center(std::span<const Id> ids, const Vec3Rows& centers) {
  const StandardFloatMode mode;
  engine_->set_center(ids, centers);
}

void World::set_velocity(std::span<const Id> ids, const Vec3Rows& velocities) {
  const StandardFloatMode mode;
  engine_->set_rate(&dynamics::Motion::velocity, ids, velocities);
}

void World::set_spin(std::span<const Id> ids, const Vec3Rows& spins) {
  const StandardFloatMode mode;
  engine_->set_rate(&dynamics::Motion::spin, ids, spins);
}

std::uint64_t World::bond(std::size_t kind) {
  const StandardFloatMode mode;
  engine_->check_idle();
  return engine_->bond(kind).made;
}

std::uint64_t World::bond(std::size_t kind, std::span<const std::array<Id, 2>> pairs) {
  const StandardFloatMode mode;
  engine_->check_idle();
  return engine_->bond(kind, pairs).made;
}

void World::set_options(const WorldOptions& options) {
  const StandardFloatMode mode;
  dynamics::set_stated_options(*engine_, options);
}

void World::set_gravity(Vec3 gravity) {
  change_options(*this, [&](WorldOptions& next) { next.gravity = gravity; });
}

void World::set_dt(double dt) {
  change_options(*this, [&](WorldOptions& next) { next.dt = dt; });
}

void World::set_materials(const std::vector<Material>& materials,
                          const std::vector<MaterialPair>& material_pairs) {
  change_options(*this, [&](WorldOptions& next) {
    std::tie(next.materials, next.material_pairs) = std::tie(materials, material_pairs);
  });
}

std::size_t World::add_wall(const Wall& wall) {
  change_options(*this, [&](WorldOptions& next) { next.walls.push_back(wall); });
  return options().walls.size() - 1;
}

void World::set_wall(std::size_t number, const Wall& wall) {
  check_wall_number(number, options());
  change_options(*this, [&](WorldOptions& next) {
    next.walls[number] = walls::has_shape(wall) ? wall : walls::with_motion_of(wall, next.walls[number]);
  });
}

void World::remove_wall(std::size_t number) {
  check_wall_number(number, options());
  change_options(*this, [&](WorldOptions& next) {
    next.walls[number].remove_at = std::min(next.walls[number].remove_at, time());
  });
}

void World::move_wall(std::size_t number, const Pose& pose) {
  const StandardFloatMode mode;
  check_wall_number(number, options());
  engine_->move_wall(number, pose);
}

void World::set_coupling(Coupling coupling) { engine_->set_coupling(std::move(coupling)); }

void World::step(std::uint64_t count) {
  const StandardFloatMode mode;
  dynamics::step(*engine_, count);
}

std::uint64_t World::advance(double elapsed) {
  const StandardFloatMode mode;
  return dynamics::advance(*engine_, elapsed);
}

void World::run() {
  if (options().stages.empty()) throw Error("this world has no stages to run; use step()");
  while (stage() < options().stages.size()) run_stage();
}

std::uint64_t World::run_stage(std::uint64_t most) {
  const StandardFloatMode mode;
  return dynamics::run_stage(*engine_, most);
}

std::size_t World::stage() const { return dynamics::stages_over(*engine_); }

std::size_t World::size() const { return engine_->snapshot().size(); }
std::uint64_t World::steps() const { return engine_->state().steps; }

double World::time() const {
  const StandardFloatMode mode;
  return engine_->state().time();
}

Balls World::balls() const { return engine_->copy_of_balls(); }

std::vector<Clump> World::clumps() const {
  engine_->check_idle();
  return dynamics::own_clumps(engine_->state().balls);
}

WorldView World::view() const {
  const StandardFloatMode mode;
  return engine_->view();
}

std::uint64_t World::digest() const {
  engine_->check_idle();
  return engine_->setup().ranks->total(dynamics::digest(engine_->state().balls, engine_->setup().team));
}

std::uint64_t World::contact_count() const {
  const StandardFloatMode mode;
  return dynamics::contact_count(engine_->snapshot(), engine_->contacts());
}

std::vector<LiveContact> World::contacts() const {
  const StandardFloatMode mode;
  return dynamics::live_contacts(engine_->snapshot(), engine_->contacts());
}

std::vector<Bond> World::bonds() const {
  const StandardFloatMode mode;
  return dynamics::live_bonds(engine_->snapshot(), engine_->contacts());
}

std::uint64_t World::bond_count() const {
  const StandardFloatMode mode;
  return dynamics::bond_count(engine_->snapshot(), engine_->contacts());
}

Measures World::measure(const std::optional<Box>& region) const {
  const StandardFloatMode mode;
  const dynamics::Selection selection(engine_->setup(), region);
  selection.check_span();
  return dynamics::measure(engine_->snapshot(), engine_->contacts(), selection).measures;
}

std::vector<ProbeValue> World::probes() const {
  const StandardFloatMode mode;
  return dynamics::read_probes(engine_->snapshot(), engine_->contacts());
}

std::vector<ProbeValue> World::probe(const Probe& probe) const {
  const StandardFloatMode mode;
  return dynamics::read_probe(probe, engine_->snapshot(), engine_->contacts());
}

std::vector<FieldValues> World::fields() const {
  const StandardFloatMode mode;
  return dynamics::field_values(engine_->snapshot(), engine_->contacts());
}

std::vector<WallLoad> World::wall_loads() const {
  const StandardFloatMode mode;
  return dynamics::wall_loads(engine_->snapshot(), engine_->contacts());
}

std::vector<Pose> World::wall_poses() const {
  const StandardFloatMode mode;
  std::vector<Pose> poses(options().walls.size());
  std::ranges::transform(engine_->snapshot().walls.all(), poses.begin(), &walls::MovingWall::pose);
  return poses;
}

double World::peak_overlap() const {
  const StandardFloatMode mode;
  const double in_steps = dynamics::peak_overlap_in_steps(engine_->snapshot());
  return std::max(in_steps, measure().deepest_overlap);
}

void World::restart_averages() { engine_->restart_averages(); }

std::vector<WallLoad> World::mean_wall_loads() const {
  const StandardFloatMode mode;
  return dynamics::mean_wall_loads(engine_->snapshot(), engine_->contacts());
}

std::vector<Tally> World::pour_tallies() const {
  std::vector<Tally> tallies(engine_->state().pours.size());
  std::ranges::transform(engine_->state().pours, tallies.begin(), &PourState::poured);
  return tallies;
}

std::vector<Tally> World::outlet_tallies() const { return engine_->state().outlets; }

std::vector<ContactEvent> World::take_events() {
  check_records_events(options());
  return engine_->take_events();
}

std::vector<BondBreak> World::take_breaks() {
  check_records_events(options());
  return engine_->take_breaks();
}

std::vector<std::string> World::warnings() const {
  const StandardFloatMode mode;
  std::vector<std::string> sentences;
  for (dynamics::Warning& warning : dynamics::warnings(engine_->snapshot()))
    sentences.push_back(std::move(warning.text));
  return sentences;
}

State World::state() const {
  const StandardFloatMode mode;
  return dynamics::save(*engine_);
}

void World::restore(const State& state) {
  const StandardFloatMode mode;
  if (dynamics::is_at(state, *engine_)) return dynamics::restore(state, *engine_);
  engine_->check_idle();
  if (state.stages.starts.size() < engine_->stages_in_stated)
    throw Error(
        "the state is from before a stage in which this world's options were changed; restore it into a new "
        "world");
  std::unique_ptr<dynamics::Engine> next = dynamics::make_engine(dynamics::stated_options(*engine_));
  next->stages_in_stated = engine_->stages_in_stated;
  dynamics::skip_to(state, *next);
  dynamics::restore(state, *next);
  next->succeed(*engine_);
  engine_ = std::move(next);
}

const WorldOptions& World::options() const { return engine_->setup().options; }
const WorldStats& World::stats() const { return engine_->stats(); }

double suggest_dt(const Balls& balls, WorldOptions options, std::span<const Fill> fills) {
  const StandardFloatMode mode;
  options.dt = dynamics::kProbingStep;
  const std::unique_ptr<dynamics::Engine> probe = dynamics::make_engine(options);
  probe->add(dynamics::NewBalls(balls));
  return dynamics::suggested_step_for_stages(*probe, {fills.begin(), fills.end()});
}

}  // namespace carom
