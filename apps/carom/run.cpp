#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "carom/io/scene.hpp"
#include "carom/io/write.hpp"
#include "carom/simd.hpp"
#include "carom/world.hpp"
#include "demo.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "run_log.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timer.hpp"

namespace carom::command {
namespace {

/// Steps are taken in batches of about this length: short for the progress bar, long for a tiny world.
constexpr double kBatchSeconds = 0.02;

/// Prints each kind of warning once. Looking costs about a step, so it is done only now and then.
class Warner {
 public:
  void look(const World& world, bool even_if_recent) {
    constexpr double kSecondsBetweenLooks = 0.25;
    if (!even_if_recent && since_look_.seconds() < kSecondsBetweenLooks) return;
    for (const std::string& warning : world.warnings()) {
      const std::string kind = warning.substr(0, warning.find_first_of("0123456789"));
      if (given_.insert(kind).second)
        fmt::print(stderr, "carom: warning: at step {}, {}\n", world.steps(), warning);
    }
    since_look_ = {};
  }

 private:
  Timer since_look_;
  std::set<std::string> given_;
};

/// Returns the seconds that the steps took.
double step_until(World& world, std::uint64_t last_step, const RunArguments& arguments) {
  std::optional<RunLog> log;
  if (arguments.log) log.emplace(*arguments.log).add(world);
  Warner warner;
  warner.look(world, true);
  ProgressBar progress(last_step, "steps");
  double seconds = 0;
  for (std::uint64_t batch = 1; world.steps() < last_step;) {
    const std::uint64_t until_row = log ? arguments.every - world.steps() % arguments.every : batch;
    const Timer timer;
    world.step(std::min({batch, until_row, last_step - world.steps()}));
    seconds += timer.seconds();
    batch = timer.seconds() < kBatchSeconds && batch < last_step / 2 ? 2 * batch : (batch + 1) / 2;
    const bool done = world.steps() == last_step;
    if (log && (done || world.steps() % arguments.every == 0)) log->add(world);
    warner.look(world, done);
    progress.show(world.steps());
  }
  return seconds;
}

void check_log(const std::string& log, const RunArguments& arguments, const io::Scene& scene) {
  std::error_code missing;
  const auto is_log = [&](const std::filesystem::path& other) {
    return other == log || std::filesystem::equivalent(log, other, missing);
  };
  if (std::ranges::any_of(scene.files, is_log) || is_log(arguments.output.value_or(""))) {
    throw Error(log + ": the log would overwrite another file of this run; give --log another name");
  }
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
  report.add_number("kinetic_energy", world.kinetic_energy());
  report.add_number("rotational_energy", world.rotational_energy());
  report.add_digest(world.digest());
  add_tallies(report, "pours", world.inflow());
  add_tallies(report, "outlets", world.outflow());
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

  if (arguments.log) check_log(*arguments.log, arguments, scene);
  if (scene.dt_is_suggested)
    fmt::print(stderr, "carom: {} gives no dt, so this run uses {}\n", name, scene.world.dt);

  scene.world.method = arguments.method;
  scene.world.threads = arguments.threads;
  World world = naming_file(name, [&] { return io::make_world(scene); });
  scene = {};
  const double seconds = naming_file(name, [&] { return step_until(world, *last_step, arguments); });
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
