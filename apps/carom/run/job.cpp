#include "run/job.hpp"

#include <fmt/format.h>

#include "geometry/columns.hpp"
#include "io/scene/read_scene.hpp"
#include "io/scene/resume.hpp"
#include "run/demo.hpp"
#include "run/recorder.hpp"

namespace carom::command {
namespace {

void apply_tuning(const RunArguments& arguments, const Processes& processes, WorldOptions& options) {
  options.method = arguments.method;
  options.threads = processes.threads(arguments.threads);
}

Job start(const RunArguments& arguments, Processes& processes) {
  const std::string name = name_of(arguments);
  io::Scene scene = arguments.scene ? processes.read_scene(name, arguments.overrides) : demo_scene();
  if (!arguments.scene) scene.balls = share_of(scene.balls, processes.share());
  if (!scene.options.stages.empty()) scene.last_step = kNoLastStep;
  const auto last_step = arguments.steps ? arguments.steps : scene.last_step;
  if (!last_step) throw Error(name + ": world.steps is missing; add it or world.duration, or give --steps");
  if (processes.is_first()) Recorder::check(arguments, scene.files, scene.options);
  print_notes(scene.notes);
  if (scene.dt_is_suggested)
    fmt::print(stderr, "carom: {} gives no dt, so this run uses {}\n", name, scene.options.dt);
  apply_tuning(arguments, processes, scene.options);
  return {naming_file(name, [&] { return processes.make_world(scene); }), *last_step};
}

io::Resumption resume_as_saved(const RunArguments& arguments, const io::CheckpointReader& checkpoint,
                               Processes& processes) {
  const io::Checkpoint& saved = checkpoint.summary();
  WorldOptions options = saved.options;
  apply_tuning(arguments, processes, options);
  World world = naming_file(checkpoint.name(), [&] { return processes.empty_world(options); });
  checkpoint.restore(world, saved.state);
  return {std::move(world), saved.last_step, saved.notes};
}

Job resume(const RunArguments& arguments, const std::string& file, Processes& processes) {
  const io::CheckpointReader checkpoint(file);
  io::StatedScene scene =
      arguments.scene ? io::read_stated_scene(*arguments.scene, arguments.overrides, processes.share())
                      : io::StatedScene{};
  if (processes.is_first())
    Recorder::check(arguments, scene.files, arguments.scene ? scene.options : checkpoint.summary().options);
  apply_tuning(arguments, processes, scene.options);
  io::Resumption run = arguments.scene ? io::resume_under(std::move(scene), checkpoint, processes)
                                       : resume_as_saved(arguments, checkpoint, processes);
  const std::uint64_t steps = run.world.steps();
  if (const std::size_t stages = run.world.options().stages.size(); stages > 0 && !run.last_step)
    run.last_step = run.world.stage() < stages ? kNoLastStep : steps;
  const auto last_step = arguments.steps ? arguments.steps : run.last_step;
  if (!last_step) throw Error(file + ": the checkpoint does not say where to stop; give --steps");
  if (*last_step < steps)
    throw Error(
        fmt::format("{}: the checkpoint is at step {}, which is past the stop at {}; --steps and a scene's "
                    "duration count from the start of the first run",
                    file, steps, *last_step));
  print_notes(run.notes);
  if (*last_step == steps && !arguments.steps)
    print_notes({file + " is already at its last step; to go on, give --steps or a longer scene"});
  return {std::move(run.world), *last_step, run.has_changed, run.is_renumbered};
}

}  // namespace

std::string name_of(const RunArguments& arguments) {
  return arguments.scene.value_or(arguments.resume.value_or("the demo"));
}

Job prepare_job(const RunArguments& arguments, Processes& processes) {
  if (!arguments.scene) refuse_overrides(arguments.overrides);
  return arguments.resume ? resume(arguments, *arguments.resume, processes) : start(arguments, processes);
}

}  // namespace carom::command
