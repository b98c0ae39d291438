#include "dynamics/staging/staged_run.hpp"

#include <algorithm>
#include <set>

#include "dynamics/observe/time_step.hpp"
#include "dynamics/probing/fields.hpp"
#include "dynamics/probing/probes.hpp"
#include "dynamics/staging/new_planes.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "dynamics/staging/stage_ends.hpp"
#include "dynamics/step/flow/fill.hpp"
#include "options/declared.hpp"

namespace carom::dynamics {
namespace {

void check_names_differ(std::span<const Wall> walls) {
  std::set<std::string> names;
  for (const Wall& wall : walls) {
    if (!wall.name.empty() && wall.remove_at == kNever && !names.insert(wall.name).second)
      throw Error("two walls are named \"" + wall.name + "\"");
  }
}

/// From `first` on, as if each began now.
void check_stages(WorldOptions options, std::size_t first, const Engine& engine) {
  check_names_differ(options.walls);
  const double now = engine.state().time();
  for (std::size_t number = first; number < options.stages.size(); ++number) {
    naming_errors(name_of_stage(options, number), [&] {
      const std::vector<Fill> fills = apply_stage(number, now, options);
      check_end(options.stages[number], options);
      const std::string wall = options.stages[number].until.value_or(Condition()).wall;
      if (!wall.empty() && options.walls[wall_named(wall, options)].remove_at <= now)
        throw Error("it waits on the wall \"" + wall + "\", which has been removed");
      Equipment equipment(options, engine.setup().options.walls, engine.snapshot().walls.all());
      equipment.set_time(now);
      for (const Fill& fill : fills) check_fill(fill, equipment.setup, "fill");
    });
  }
}

void check_measurements(const Setup& setup) {
  check_probes(setup);
  check_fields(setup);
}

/// Those of the latest stage. One that fails is tried again before the next step, so that none is passed
/// over.
void make_missing_fills(Engine& engine) {
  std::optional<std::uint64_t>& next = engine.stage_progress().next_fill;
  if (!next) return;
  const std::size_t number = engine.state().stages.starts.size() - 1;
  const std::vector<Fill>& fills = engine.setup().options.stages[number].fills;
  for (; *next < fills.size(); ++*next)
    fill(fills[*next], engine,
         name_of_stage(engine.setup().options, number) + ": fill " + std::to_string(*next));
  next.reset();
}

bool is_in_stage(const Engine& engine) {
  const StageProgress& progress = engine.state().stages;
  return !progress.starts.empty() && !progress.is_over;
}

bool has_stages_left(const Engine& engine) {
  return stages_over(engine) < engine.setup().options.stages.size();
}

/// `take(most)` takes some steps, and returns how many. False if that has not led to a look.
template <class Take>
bool go_toward_look(Engine& engine, const Take& take) {
  prepare_look(engine);
  const std::uint64_t until_look = steps_until_look(engine);
  if (until_look > 0 && take(until_look) < until_look) return false;
  judge_stage(engine);
  return true;
}

}  // namespace

std::unique_ptr<Engine> make_engine(const WorldOptions& options) {
  auto engine = std::make_unique<Engine>(options);
  check_measurements(engine->setup());
  check_stages(options, 0, *engine);
  if (!options.stages.empty() || engine->state().cell) engine->stated = options;
  return engine;
}

const WorldOptions& stated_options(const Engine& engine) {
  return engine.stated ? *engine.stated : engine.setup().options;
}

void set_stated_options(Engine& engine, const WorldOptions& options) {
  const WorldOptions& before = engine.setup().options;
  const auto refuse = [](const std::string& name) {
    throw Error(name + " cannot change once a world is made");
  };
  for (const std::string& name : options::differences(before, options)) {
    if (name == "domain" || name == "flat" || name == "stages" || name == "record_events") refuse(name);
  }
  if (std::tie(before.skin, before.method, before.threads) !=
      std::tie(options.skin, options.method, options.threads))
    refuse("skin, method and threads");
  if (!options::same(before.probes, options.probes) || !options::same(before.fields, options.fields)) {
    // The cell may have shrunk since, which is no fault of those that go on.
    WorldOptions as_begun = options;
    as_begun.domain = stated_options(engine).domain;
    check_measurements(Setup(as_begun));
  }
  check_stages(options, engine.state().stages.starts.size(), engine);
  engine.set_options(options);
  if (engine.stated) engine.stated = engine.setup().options;
  engine.stages_in_stated = engine.state().stages.starts.size();
}

bool is_at(const State& state, const Engine& engine) {
  return state.stages.starts == engine.state().stages.starts &&
         (state.cell ? state.cell->domain : stated_options(engine).domain) == engine.setup().options.domain;
}

void skip_to(const State& state, Engine& engine) {
  if (is_at(state, engine)) return;
  if (!engine.stated) engine.stated = engine.setup().options;
  engine.set_options(options_in(state, engine.setup().options));
}

std::size_t stages_over(const Engine& engine) {
  return engine.state().stages.starts.size() - (is_in_stage(engine) ? 1 : 0);
}

void begin_next_stage(Engine& engine) {
  engine.check_idle();
  if (is_in_stage(engine)) return make_missing_fills(engine);
  if (!has_stages_left(engine)) return;
  const std::size_t number = stages_over(engine);
  const StageStart start{engine.state().steps, engine.state().time()};
  WorldOptions options = engine.setup().options;
  naming_errors(name_of_stage(options, number), [&] {
    check_new_planes(options.stages[number].walls, engine.snapshot());
    apply_stage(number, start.time, options);
    const std::string wall = options.stages[number].until.value_or(Condition()).wall;
    engine.set_options(std::move(options));
    engine.stage_averages().reset();
    StageProgress& progress = engine.stage_progress();
    progress.starts.push_back(start);
    progress = {.starts = std::move(progress.starts), .next_fill = 0};
    if (!wall.empty())
      progress.wall_origin = engine.snapshot().walls.all()[wall_named(wall, engine.setup().options)].pivot();
  });
  make_missing_fills(engine);
}

std::uint64_t run_stage(Engine& engine, std::uint64_t most) {
  engine.check_can_step();
  if (most > 0) begin_next_stage(engine);
  std::uint64_t taken = 0;
  const auto take = [&](std::uint64_t count) {
    count = std::min(count, most - taken);
    step_and_sample(engine, count);
    taken += count;
    return count;
  };
  while (is_in_stage(engine) && go_toward_look(engine, take)) {
  }
  return taken;
}

void step(Engine& engine, std::uint64_t count) {
  while (count > 0 && has_stages_left(engine)) count -= run_stage(engine, count);
  step_and_sample(engine, count);
}

std::uint64_t advance(Engine& engine, double elapsed) {
  engine.check_can_step();
  std::uint64_t taken = 0;
  const auto take = [&](std::uint64_t most) {
    const std::uint64_t count = engine.spend_time(std::exchange(elapsed, 0), most);
    step_and_sample(engine, count);
    taken += count;
    return count;
  };
  while (has_stages_left(engine)) {
    begin_next_stage(engine);
    if (!go_toward_look(engine, take)) return taken;
  }
  take(~std::uint64_t{0});
  return taken;
}

double suggested_step_for_stages(Engine& probe, std::vector<Fill> fills) {
  double step = suggested_step(probe.snapshot(), fills).value_or(HUGE_VAL);
  WorldOptions options = probe.setup().options;
  for (std::size_t number = probe.state().stages.starts.size(); number < options.stages.size(); ++number) {
    const bool has_own_step = options.stages[number].dt.has_value();
    std::ranges::copy(apply_stage(number, probe.state().time(), options), std::back_inserter(fills));
    if (has_own_step && step < HUGE_VAL) break;
    options.dt = kProbingStep;
    naming_errors(name_of_stage(options, number), [&] { probe.set_options(options); });
    options = probe.setup().options;
    step = std::min(step, suggested_step(probe.snapshot(), fills).value_or(HUGE_VAL));
  }
  if (step == HUGE_VAL) throw Error("no time step can be suggested, since no ball moves or falls; give dt");
  return step;
}

}  // namespace carom::dynamics
