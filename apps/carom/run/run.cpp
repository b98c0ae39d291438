#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "carom/simd.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "io/checkpoint/scene_record.hpp"
#include "io/results/empty_measurements.hpp"
#include "parallel/stopwatch.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "run/job.hpp"
#include "run/recorder.hpp"
#include "run/warner.hpp"
#include "step_cost.hpp"
#include "stop_request.hpp"
#include "subcommands.hpp"
#include "threads.hpp"

namespace carom::command {
namespace {

/// Steps are taken in batches of about this length: short for the progress bar, long for a tiny world.
constexpr double kBatchSeconds = 0.02;

struct Effort : StepCost {
  double ball_steps = 0;
  MessageCost messages;
};

void note_end_of_stage(const World& world) {
  const std::size_t number = world.stage() - 1;
  const bool is_unmet =
      world.options().stages[number].until && !dynamics::Engine::of(world).state().stages.is_met;
  print_notes(
      {fmt::format("{} ended at step {}, time {:.6g}{}", dynamics::name_of_stage(world.options(), number),
                   world.steps(), world.time(), is_unmet ? ", before its condition was met" : "")});
}

/// Ends early on a signal, or if the recorder says so.
Effort step_to_end(Job& job, Recorder& recorder, Warner& warner, Processes& processes) {
  World& world = job.world;
  const std::uint64_t last_step = job.last_step;
  warner.look(world);
  const std::uint64_t first_step = world.steps();
  ProgressBar progress(last_step == kNoLastStep ? 0 : last_step - std::min(first_step, last_step), "steps");
  Effort effort;
  for (std::uint64_t batch = 1; !job.is_finished() && !recorder.should_stop();) {
    if (processes.peers().any(is_stop_requested())) break;
    const std::uint64_t until_look = std::min(
        Warner::kStepsBetweenLooks - world.steps() % Warner::kStepsBetweenLooks, last_step - world.steps());
    std::uint64_t count = std::min({batch, recorder.steps_until_due(), until_look});
    if (recorder.restarts_averages()) world.restart_averages();
    const MessageCost before = processes.message_cost();
    const WorldStats stats_before = world.stats();
    const parallel::Stopwatch watch;
    const std::size_t stage = world.stage();
    job.follows_stages ? void(count = world.run_stage(count)) : world.step(count);
    const double seconds = watch.seconds();
    effort.add(stats_before, world.stats(), seconds);
    effort.messages.add(before, processes.message_cost());
    effort.ball_steps += static_cast<double>(count) * static_cast<double>(world.size());
    const bool was_long = processes.peers().any(seconds > kBatchSeconds);
    batch = was_long ? std::max<std::uint64_t>((count + 1) / 2, 1) : count == batch ? 2 * batch : batch;
    recorder.record();
    if (count == until_look || world.stage() > stage) warner.look(world);
    if (world.stage() > stage) note_end_of_stage(world);
    progress.show(world.steps() - first_step);
  }
  return effort;
}

/// Writes all that the run has, however it ends, and then throws unless it has reached its last step and
/// written every file.
Effort run_and_record(Job& job, const RunArguments& arguments, Warner& warner, Processes& processes) {
  std::optional<Recorder> made;
  processes.together([&] { made.emplace(arguments, job, processes); });
  Recorder& recorder = made.value();
  if (recorder.has_files() || arguments.trace) catch_stop_requests();
  if (arguments.resume && !recorder.has_files() && !job.is_finished() &&
      !io::record_of(job.world).file_names.empty())
    print_notes({"this run writes no file; to go on with the earlier ones, name them again"});
  if (!job.world.options().fields.empty() && arguments.fields.empty())
    print_notes({"the scene has a field; to write it, give --fields with a .csv or .vtk file"});
  if (!job.world.options().probes.empty() && !arguments.log && !arguments.json)
    print_notes(
        {"the summary has the probes' last values; for their time series, give --log with a .csv file"});
  naming_file(name_of(arguments), [&] { dynamics::Engine::of(job.world).check_can_step(); });
  recorder.begin();
  Effort effort;
  try {
    naming_file(name_of(arguments),
                [&] { processes.together([&] { effort = step_to_end(job, recorder, warner, processes); }); });
  } catch (const std::exception&) {
    // A fill that had no room has left a sound state.
    recorder.finish(!dynamics::Engine::of(job.world).state().stages.next_fill);
    if (recorder.has_files())
      print_notes({fmt::format("the run failed at step {}, and has written what it could; {}",
                               job.world.steps(), recorder.how_to_go_on())});
    throw;
  }
  recorder.finish(false);
  const std::string stop = fmt::format("stopped at step {}, and has written what it could; {}",
                                       job.world.steps(), recorder.how_to_go_on());
  const bool is_short = !job.is_finished();
  if (const std::optional<std::string>& failure = recorder.failure())
    throw Error(*failure +
                (is_short ? ". The run " + stop : ". The run has ended, and has written what it could"));
  if (is_short) throw Stopped("the run " + stop);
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

void add_stages(Report& report, const World& world) {
  const std::vector<StageStart>& starts = dynamics::Engine::of(world).state().stages.starts;
  std::vector<Report> rows(starts.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const StageStart end = k + 1 < starts.size() ? starts[k + 1] : StageStart{world.steps(), world.time()};
    rows[k].add_count("stage", k);
    rows[k].add_text("name", world.options().stages[k].name);
    rows[k].add_count("steps", end.step - starts[k].step);
    rows[k].add_number("duration", end.time - starts[k].time);
  }
  if (!rows.empty()) report.add_rows("stages", rows);
}

void add_results(Report& report, const World& world) {
  report.add_count("balls", world.size());
  report.add_count("steps", world.steps());
  report.add_number("dt", world.options().dt);
  report.add_number("time", world.time());
  report.add_count("contacts", world.contact_count());
  if (!world.options().bonds.empty()) report.add_count("bonds", world.bond_count());
  const Measures measures = world.measure();
  report.add_number("kinetic_energy", measures.kinetic_energy);
  report.add_number("rotational_energy", measures.rotational_energy);
  report.add_number("peak_overlap", world.peak_overlap());
  for (const auto& [name, value] : world.probes()) report.add_number(name, value);
  report.add_digest(world.digest());
  add_stages(report, world);
  add_tallies(report, "pours", world.pour_tallies());
  add_tallies(report, "outlets", world.outlet_tallies());
}

void add_costs(Report& report, const Effort& effort) {
  const double seconds = effort.seconds;
  const WorldStats& stats = effort.stats;
  report.add_measurement("milliseconds", 1e3 * seconds);
  report.add_measurement("integrate_milliseconds", 1e3 * stats.integrate_seconds);
  report.add_measurement("search_milliseconds", 1e3 * stats.search_seconds);
  report.add_measurement("contact_milliseconds", 1e3 * stats.contact_seconds);
  report.add_measurement("other_milliseconds", 1e3 * stats.other_seconds);
  add_thread_use(report, stats);

  report.add_count("rebuilds", stats.rebuilds);
  report.add_count("divided_steps", stats.divided_steps);
  report.add_count("step_parts", stats.step_parts);
  report.add_measurement("ball_steps_per_second", seconds > 0 ? effort.ball_steps / seconds : 0);
}

}  // namespace

void run(const RunArguments& arguments, Processes& processes) {
  const ThreadAllowance threads(processes.threads(arguments.threads));
  const std::string simd(simd_target());
  Job job = prepare_job(arguments, processes);
  Warner warner;
  const Effort effort = run_and_record(job, arguments, warner, processes);

  print_notes(io::notes_on_empty_measurements(job.world));
  Report report;
  add_results(report, job.world);
  add_costs(report, effort);
  report.add_count("threads", threads.count());
  report.add_text("simd", simd);
  processes.add_costs(report, job.world, effort.seconds, effort.messages);
  report.add_sentences("warnings", warner.sentences());
  report.print(arguments.json);
  naming_file(name_of(arguments), [&] { warner.check_pours(arguments.checkpoint.has_value()); });
}

}  // namespace carom::command
