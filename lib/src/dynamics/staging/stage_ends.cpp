#include "dynamics/staging/stage_ends.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/observe/observation.hpp"
#include "dynamics/probing/probes.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "options/declared.hpp"

namespace carom::dynamics {
namespace {

/// A look costs about as much as five steps.
constexpr std::uint64_t kStepsBetweenLooks = 100;

bool is_of_a_wall(Observable measure) {
  return measure == Observable::wall_force || measure == Observable::wall_travel;
}

bool is_one_number(Observable measure) {
  using enum Observable;
  return std::ranges::count(std::array{momentum, stress, center_of_mass, fabric, flow}, measure) == 0;
}

const Stage& present_stage(const Engine& engine) {
  return engine.setup().options.stages[engine.state().stages.starts.size() - 1];
}

std::uint64_t steps_in_stage(const WorldState& state) {
  return state.steps - state.stages.starts.back().step;
}

std::uint64_t steps_left(const Engine& engine) {
  const WorldState& state = engine.state();
  const Stage& stage = present_stage(engine);
  std::uint64_t left = ~std::uint64_t{0};
  if (stage.steps) left = *stage.steps - std::min(*stage.steps, steps_in_stage(state));
  if (!stage.duration) return left;
  const double end = state.stages.starts.back().time + *stage.duration;
  const auto since = static_cast<std::uint64_t>(
      std::clamp(std::round((end - state.clock.since_time) / state.clock.dt), 0.0, 0x1p63));
  return std::min(left, since - std::min(since, state.steps - state.clock.since_step));
}

/// Whether a pour has more to give.
bool is_pouring(const Snapshot& world) {
  for (std::size_t k = 0; k < world.sources.size(); ++k) {
    if (!world.sources[k].is_done(world.state.pours[k], world.state)) return true;
  }
  return false;
}

/// The kinetic energy is next to nothing beside the work that the contacts' forces could do over a grain's
/// length, or beside what it has been. That needs no scale from the user.
bool is_at_rest(const Snapshot& world, const Measured& measured, StageProgress& progress) {
  constexpr double kShareOfEnergy = 1e-6;
  constexpr double kShareOfForce = 0.01;
  // So that the turning point of a vibration does not pass for rest.
  constexpr std::uint64_t kCalmLooks = 10;
  double energy = measured.measures.kinetic_energy;
  bool is_balanced = !is_pouring(world);
  for (const std::size_t number : world.walls.responders()) {
    const walls::MovingWall& wall = world.walls.all()[number];
    if (!wall.is_free()) continue;
    energy += wall.response()->kinetic_energy(wall.state());
    is_balanced = is_balanced && wall.response()->is_balanced(kShareOfForce);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double held = world.setup.options.cell.pressure[axis];
    is_balanced = is_balanced && (held == 0 || std::abs(measured.measures.stress[axis][axis] - held) <=
                                                   kShareOfForce * held);
  }
  progress.peak_energy = std::max(progress.peak_energy, energy);
  const bool is_calm =
      is_balanced && energy <= kShareOfEnergy * std::max(std::abs(measured.virial), progress.peak_energy);
  progress.calm_looks = is_calm ? progress.calm_looks + 1 : 0;
  return progress.calm_looks >= kCalmLooks;
}

/// None where it has no meaning.
std::optional<double> reading_of(const Condition& condition, const Snapshot& world, Engine& engine) {
  if (is_of_a_wall(condition.measure)) {
    const std::size_t wall = wall_named(condition.wall, world.setup.options);
    if (condition.measure == Observable::wall_travel)
      return length(world.walls.all()[wall].pivot() - world.state.stages.wall_origin);
    return length(mean_wall_loads(world, engine.contacts())[wall].force);
  }
  if (condition.measure == Observable::balls) return world.size();
  if (condition.measure == Observable::bonds) return bond_count(world, engine.contacts());
  return read_probe({.measure = {condition.measure}}, world, engine.contacts()).front().value;
}

bool is_met(const Condition& condition, Engine& engine) {
  Snapshot world = engine.snapshot();
  const std::optional<LoadTotals> averages = std::exchange(engine.stage_averages(), {});
  // A resume may have brought this condition just now.
  if (averages && averages->steps() < kStepsBetweenLooks) return false;
  world.averages = averages ? &*averages : nullptr;
  if (condition.measure == Observable::rest)
    return is_at_rest(world, measure(world, engine.contacts()), engine.stage_progress());
  const std::optional<double> reading = reading_of(condition, world, engine);
  return reading &&
         (*reading < condition.below.value_or(-HUGE_VAL) || *reading > condition.above.value_or(HUGE_VAL));
}

}  // namespace

void check_end(const Stage& stage, const WorldOptions& options) {
  options::check_numbers(stage, "");
  if (!stage.duration && !stage.steps && !stage.until)
    throw Error("it never ends; give duration, steps or until");
  if (!stage.until) return;
  const Condition& until = *stage.until;
  options::check_numbers(until, "until: ");
  const std::string name = "until " + std::string(options::name_of(until.measure));
  if (!is_one_number(until.measure)) throw Error(name + ": that is several numbers, and a stage ends on one");
  if ((until.below ? 1 : 0) + (until.above ? 1 : 0) != (until.measure == Observable::rest ? 0 : 1))
    throw Error(name +
                (until.measure == Observable::rest ? " takes no bound" : " needs one of below and above"));
  if (is_of_a_wall(until.measure) == until.wall.empty())
    throw Error(name + (until.wall.empty() ? " needs the name of a wall" : " takes no wall"));
  if (!until.wall.empty()) wall_named(until.wall, options);
  if (until.measure == Observable::bonds && options.bonds.empty()) throw Error(name + " needs bonds");
  const bool has_sign = until.measure == Observable::pressure ||
                        until.measure == Observable::gravitational_energy ||
                        until.measure == Observable::elastic_energy;
  if (!has_sign && until.below.value_or(1) <= 0)
    throw Error(name + ": it is never below " + to_text(until.below.value_or(0)));
}

std::uint64_t steps_until_look(const Engine& engine) {
  const std::uint64_t left = steps_left(engine);
  return present_stage(engine).until
             ? std::min(left, kStepsBetweenLooks - steps_in_stage(engine.state()) % kStepsBetweenLooks)
             : left;
}

// Hard balls push only now and then, so one step would show nothing or far too much.
void prepare_look(Engine& engine) {
  const std::optional<Condition>& until = present_stage(engine).until;
  const bool is_of_impulses =
      until && engine.setup().collision_law != nullptr &&
      (until->measure == Observable::pressure || until->measure == Observable::wall_force);
  if (!is_of_impulses) return engine.stage_averages().reset();
  if (!engine.stage_averages()) engine.stage_averages().emplace();
}

void judge_stage(Engine& engine) {
  const std::optional<Condition>& until = present_stage(engine).until;
  StageProgress& progress = engine.stage_progress();
  progress.is_met =
      until && steps_in_stage(engine.state()) % kStepsBetweenLooks == 0 && is_met(*until, engine);
  progress.is_over = progress.is_met || steps_left(engine) == 0;
}

}  // namespace carom::dynamics
