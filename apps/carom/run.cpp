#include <algorithm>
#include <utility>

#include "carom/io/scene.hpp"
#include "carom/io/write.hpp"
#include "carom/simd.hpp"
#include "carom/world.hpp"
#include "demo.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timer.hpp"

namespace carom::command {
namespace {

/// Steps are taken in batches of about this length: short for the progress bar, long for a tiny world.
constexpr double kBatchSeconds = 0.02;

World make_world(io::Scene scene, const RunArguments& arguments, const std::string& scene_name) {
  scene.world.method = arguments.method;
  scene.world.threads = arguments.threads;
  World world = naming_file(scene_name, [&] { return World(scene.world); });
  naming_file(scene.balls_file, [&] { world.add(scene.balls); });
  return world;
}

/// Returns the seconds that it took.
double step_until(World& world, std::uint64_t last_step) {
  ProgressBar progress(last_step, "steps");
  const Timer whole_run;
  for (std::uint64_t batch = 1; world.steps() < last_step;) {
    const Timer timer;
    world.step(std::min(batch, last_step - world.steps()));
    batch = timer.seconds() < kBatchSeconds && batch < last_step / 2 ? 2 * batch : (batch + 1) / 2;
    progress.show(world.steps());
  }
  return whole_run.seconds();
}

void add_results(Report& report, const World& world) {
  report.add_count("balls", world.size());
  report.add_count("steps", world.steps());
  report.add_number("time", world.time());
  report.add_count("contacts", world.contact_count());
  report.add_number("kinetic_energy", world.kinetic_energy());
  report.add_number("rotational_energy", world.rotational_energy());
  report.add_digest(world.digest());
}

void add_costs(Report& report, const WorldStats& stats, double seconds, double ball_steps) {
  report.add_measurement("milliseconds", 1e3 * seconds);
  report.add_measurement("integrate_milliseconds", 1e3 * stats.integrate_seconds);
  report.add_measurement("search_milliseconds", 1e3 * stats.search_seconds);
  report.add_measurement("contact_milliseconds", 1e3 * stats.contact_seconds);

  report.add_count("searches", stats.rebuilds);
  report.add_measurement("ball_steps_per_second", seconds > 0 ? ball_steps / seconds : 0);
}

}  // namespace

void run(const RunArguments& arguments) {
  const ThreadAllowance threads(arguments.threads);
  const std::string simd(simd_target());
  if (arguments.output) io::check_writable(*arguments.output);
  const std::string name = arguments.scene.value_or("the demo");
  io::Scene scene = arguments.scene ? io::read_scene(name) : demo_scene();
  const auto last_step = arguments.steps ? arguments.steps : scene.steps;
  if (!last_step) throw Error(name + ": world.steps is missing; add it, or give --steps");

  World world = make_world(std::move(scene), arguments, name);
  const double seconds = naming_file(name, [&] { return step_until(world, *last_step); });
  // Counting contacts for the report may search again, which is no cost of the steps.
  const WorldStats stats = world.stats();
  if (arguments.output) io::write_balls(*arguments.output, world.balls());

  Report report;
  add_results(report, world);
  add_costs(report, stats, seconds, static_cast<double>(world.size()) * static_cast<double>(world.steps()));
  report.add_count("threads", threads.count());
  report.add_text("simd", simd);
  report.print(arguments.json);
}

}  // namespace carom::command
