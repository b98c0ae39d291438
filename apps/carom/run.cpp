#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "carom/io/checkpoint.hpp"
#include "carom/io/scene.hpp"
#include "carom/simd.hpp"
#include "carom/world.hpp"
#include "demo.hpp"
#include "io/checkpoint/settings.hpp"
#include "io/scene/schedule.hpp"
#include "parallel/stopwatch.hpp"
#include "progress_bar.hpp"
#include "recorder.hpp"
#include "report.hpp"
#include "stop_request.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "warner.hpp"

namespace carom::command {
namespace {

/// Steps are taken in batches of about this length: short for the progress bar, long for a tiny world.
constexpr double kBatchSeconds = 0.02;

/// A world, and the step to stop at.
struct Job {
  World world;
  std::uint64_t last_step;
};

Job start(const RunArguments& arguments, const std::string& name, Processes& processes) {
  io::Scene scene = arguments.scene ? processes.read_scene(name) : demo_scene();
  if (!arguments.scene) scene.balls = processes.share(std::move(scene.balls));
  const auto last_step = arguments.steps ? arguments.steps : scene.last_step;
  if (!last_step) throw Error(name + ": world.steps is missing; add it or world.duration, or give --steps");
  if (processes.is_first()) Recorder::check(arguments, scene.files);
  print_notes(scene.notes);
  if (scene.dt_is_suggested)
    fmt::print(stderr, "carom: {} gives no dt, so this run uses {}\n", name, scene.options.dt);
  scene.options.method = arguments.method;
  scene.options.threads = processes.threads(arguments.threads);
  return {naming_file(name, [&] { return processes.make_world(scene); }), *last_step};
}

/// A scene, if there is one, replaces the checkpoint's options.
Job resume(const RunArguments& arguments, const std::string& file, Processes& processes) {
  const io::Checkpoint checkpoint = processes.read_checkpoint(file);
  io::Scene scene = arguments.scene ? processes.read_scene(*arguments.scene) : io::Scene{checkpoint.options};
  if (processes.is_first()) Recorder::check(arguments, scene.files);
  print_notes(checkpoint.notes);
  naming_file(arguments.scene.value_or(file), [&] { io::schedule(scene, checkpoint.state); });
  const std::vector<std::string> changed = io::differences(checkpoint.options, scene.options);
  if (!changed.empty())
    print_notes({fmt::format("the scene differs from {} in {}, and the run goes on with the scene's", file,
                             fmt::join(changed, ", "))});
  const auto last_step = arguments.steps   ? arguments.steps
                         : scene.last_step ? scene.last_step
                                           : checkpoint.last_step;
  if (!last_step) throw Error(file + ": the checkpoint does not say where to stop; give --steps");
  if (*last_step < checkpoint.state.steps)
    throw Error(fmt::format("{}: the checkpoint is at step {}, which is past the stop at {}; give --steps",
                            file, checkpoint.state.steps, *last_step));
  if (*last_step == checkpoint.state.steps && !arguments.steps)
    print_notes({file + " is already at its last step; to go on, give --steps or a longer scene"});
  scene.options.method = arguments.method;
  scene.options.threads = processes.threads(arguments.threads);
  World world =
      naming_file(arguments.scene.value_or(file), [&] { return processes.make_world({scene.options}); });
  naming_file(file, [&] { world.restore(checkpoint.state); });
  return {std::move(world), *last_step};
}

struct Effort {
  double seconds = 0;
  double ball_steps = 0;
};

Effort step_to_end(Job& job, Recorder& recorder, Warner& warner, const std::string& name,
                   Processes& processes) {
  auto& [world, last_step] = job;
  warner.look(world);
  const std::uint64_t first_step = world.steps();
  ProgressBar progress(last_step - std::min(first_step, last_step), "steps");
  Effort effort;
  for (std::uint64_t batch = 1; world.steps() < last_step;) {
    if (processes.agree(is_stop_requested() ? 1 : 0) != 0) {
      recorder.write_checkpoint();
      throw Stopped(fmt::format("stopped at step {}, which is saved; go on with --resume", world.steps()));
    }
    const std::uint64_t until_look = std::min(
        Warner::kStepsBetweenLooks - world.steps() % Warner::kStepsBetweenLooks, last_step - world.steps());
    const std::uint64_t count = std::min({batch, recorder.steps_until_due(), until_look});
    if (recorder.is_at_log_row()) world.restart_averages();
    const parallel::Stopwatch watch;
    naming_file(name, [&] { job.world.step(count); });
    const double seconds = watch.seconds();
    effort.seconds += seconds;
    effort.ball_steps += static_cast<double>(count) * static_cast<double>(world.size());
    const bool was_long = processes.agree(seconds > kBatchSeconds ? 1 : 0) != 0;
    batch = was_long ? (count + 1) / 2 : count == batch ? 2 * batch : batch;
    recorder.record();
    if (count == until_look) warner.look(world);
    progress.show(world.steps() - first_step);
  }
  return effort;
}

void add_tallies(Report& report, const std::string& key, const std::vector<Tally>& tallies) {
  std::vector<Report> rows(tallies.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    rows[k].add_count(key.substr(0, key.size() - 1), k);
    rows[k].add_count("balls", tallies[k].balls);
    rows[k].add_number("mass", tallies[k].mass);
  }
  if (!rows.empty()) report.add_rows(key, rows);
}

void add_results(Report& report, const World& world) {
  report.add_count("balls", world.size());
  report.add_count("steps", world.steps());
  report.add_number("dt", world.options().dt);
  report.add_number("time", world.time());
  report.add_count("contacts", world.contact_count());
  const Measures measures = world.measure();
  report.add_number("kinetic_energy", measures.kinetic_energy);
  report.add_number("rotational_energy", measures.rotational_energy);
  report.add_number("deepest_overlap", world.deepest_overlap());
  report.add_digest(world.digest());
  add_tallies(report, "pours", world.pour_tallies());
  add_tallies(report, "outlets", world.outlet_tallies());
}

void add_costs(Report& report, const WorldStats& stats, Effort effort) {
  const auto [seconds, ball_steps] = effort;
  report.add_measurement("milliseconds", 1e3 * seconds);
  report.add_measurement("integrate_milliseconds", 1e3 * stats.integrate_seconds);
  report.add_measurement("search_milliseconds", 1e3 * stats.search_seconds);
  report.add_measurement("contact_milliseconds", 1e3 * stats.contact_seconds);

  report.add_count("rebuilds", stats.rebuilds);
  report.add_measurement("ball_steps_per_second", seconds > 0 ? ball_steps / seconds : 0);
}

}  // namespace

void run(const RunArguments& arguments, Processes& processes) {
  const ThreadAllowance threads(processes.threads(arguments.threads));
  const std::string simd(simd_target());
  const std::string name = arguments.scene.value_or(arguments.resume.value_or("the demo"));
  Job job =
      arguments.resume ? resume(arguments, *arguments.resume, processes) : start(arguments, name, processes);
  if (arguments.checkpoint) catch_stop_requests();
  Recorder recorder(arguments, job.world, job.last_step, processes);
  Warner warner;
  const Effort effort = step_to_end(job, recorder, warner, name, processes);
  // Counting contacts for the report may search again, which is no cost of the steps.
  const WorldStats stats = job.world.stats();
  recorder.finish();

  Report report;
  add_results(report, job.world);
  add_costs(report, stats, effort);
  report.add_count("threads", threads.count());
  report.add_text("simd", simd);
  processes.add_costs(report, job.world);
  report.add_sentences("warnings", warner.sentences());
  report.print(arguments.json);
  naming_file(name, [&] { warner.check_pours(arguments.checkpoint.has_value()); });
}

}  // namespace carom::command
