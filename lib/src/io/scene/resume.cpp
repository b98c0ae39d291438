#include "io/scene/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "carom/error.hpp"
#include "dynamics/observe/time_step.hpp"
#include "dynamics/staging/staged_run.hpp"
#include "dynamics/step/engine.hpp"
#include "io/scene/continuation.hpp"
#include "io/scene/resumed_stages.hpp"
#include "io/scene/schedule.hpp"
#include "io/stream/naming_file.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

World world_for(const Continuation& next, double dt, const std::string& scene_name, WorldMaker& maker) {
  WorldOptions options = next.options;
  options.dt = dt;
  return naming_file(scene_name, [&] { return maker.empty_world(options); });
}

/// For the balls as they are now. An unchanged scene keeps its suggestion, and so the bits of an unbroken
/// run.
double suggested_dt(const Scene& scene, const Continuation& next, const CheckpointReader& checkpoint,
                    WorldMaker& maker) {
  if (next.changes.empty() && checkpoint.record().suggested_dt > 0) return checkpoint.record().suggested_dt;
  std::vector<Fill> fills;
  fills.reserve(next.new_fills.size());
  for (const std::size_t number : next.new_fills) fills.push_back(scene.fills[number]);
  const std::string name = scene.files.front();
  World probe = world_for(next, dynamics::kProbingStep, name, maker);
  checkpoint.restore_all_but_pairs(probe, next.summary);
  return naming_file(name,
                     [&] { return dynamics::suggested_step_for_stages(dynamics::Engine::of(probe), fills); });
}

}  // namespace

Resumption resume_under(StatedScene scene, const CheckpointReader& checkpoint, WorldMaker& maker) {
  const parallel::StandardFloatMode float_mode;
  const std::string name = scene.files.front();
  const std::uint64_t balls_digest = stated_digest(std::exchange(scene.balls, {}));
  Checkpoint saved = checkpoint.summary();
  SceneRecord record = checkpoint.record();
  naming_file(name, [&] { match_stages(scene.options, saved, record); });
  Continuation next = naming_file(name, [&] { return Continuation(scene, saved, record); });
  if (scene.dt_is_suggested)
    next.record.suggested_dt = scene.suggested_dt = suggested_dt(scene, next, checkpoint, maker);
  // A stage's own step is not the scene's.
  if (!saved.state.stages.starts.empty()) saved.state.clock.dt = saved.options.dt;
  naming_file(name, [&] { schedule(scene, saved.state); });
  if (scene.options.dt != saved.options.dt) next.changes.insert(next.changes.begin(), "dt");

  Resumption run{world_for(next, scene.options.dt, name, maker),
                 scene.last_step || !scene.options.stages.empty() ? scene.last_step : saved.last_step,
                 saved.notes, !next.changes.empty(), next.is_renumbered};
  if (scene.has_ball_file && checkpoint.record().fills &&
      dynamics::Engine::of(run.world).setup().ranks->total(balls_digest) != next.record.balls_digest)
    throw Error(name +
                ": [balls] gives other balls than the run started with, and a resumed run has those of its "
                "checkpoint; leave "
                "balls.file out, or start a new run");
  checkpoint.restore(run.world, next.summary, [&](dynamics::StatePiece& piece) { next.adapt(piece); });
  for (const std::size_t number : next.new_fills)
    naming_file(name, [&] { apply_fill(scene, number, run.world); });
  if (scene.options.bonds.size() > saved.options.bonds.size())
    naming_file(name, [&] { apply_bonds(run.world); });
  dynamics::Engine::of(run.world).origin = next.record;
  if (run.has_changed)
    run.notes.push_back(fmt::format("the scene differs from {} in {}, and the run goes on with the scene's",
                                    checkpoint.name(), fmt::join(next.changes, ", ")));
  run.notes.insert(run.notes.end(), next.notes.begin(), next.notes.end());
  return run;
}

}  // namespace carom::io
