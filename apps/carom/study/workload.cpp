#include "study/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "carom/io/checkpoint.hpp"
#include "carom/io/scene.hpp"
#include "file_plan.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "parallel/stopwatch.hpp"
#include "progress_bar.hpp"
#include "step_cost.hpp"
#include "study/copies.hpp"
#include "timed_search.hpp"

namespace carom::command {
namespace {

class SearchTrial final : public Trial {
 public:
  explicit SearchTrial(std::shared_ptr<const SearchInput> input)
      : input_(std::move(input)), detector_(input_->options()) {}

  Sample run() override {
    TimedSearch search(detector_, *input_);
    search.list();
    pairs_ = search.pairs();
    const SearchStats& stats = search.best_stats();
    return {input_->size(),
            {{"bin", stats.bin_seconds},
             {"test", stats.test_seconds},
             {"reduce", stats.reduce_seconds},
             {"total", search.best_seconds()}},
            ThreadStats(stats)};
  }

  std::uint64_t digest() const override { return carom::digest(pairs_); }

 private:
  std::shared_ptr<const SearchInput> input_;
  Detector detector_;
  std::span<const Pair> pairs_;
};

class SearchWorkload final : public Workload {
 public:
  explicit SearchWorkload(const ScaleArguments& arguments)
      : input_(std::make_shared<SearchInput>(arguments)) {
    if (input_->size() == 0) throw Error(arguments.file + ": there is nothing to search");
    if (arguments.weak && input_->balls() == nullptr)
      throw Error(arguments.file + ": --weak needs balls, and these are boxes");
  }

  std::unique_ptr<Trial> trial(int copies) const override {
    std::shared_ptr<const SearchInput> input = input_;
    if (copies > 1) {
      SearchOptions options = input_->options();
      Balls balls = side_by_side(*input_->balls(), copies, 0, options.domain);
      input = std::make_shared<SearchInput>(io::BallFile{std::move(balls)}, options);
    }
    auto trial = std::make_unique<SearchTrial>(std::move(input));
    trial->run();
    return trial;
  }

  void describe(Report& report) const override { report.add_text("work", "search"); }
  std::string phrase() const override {
    return fmt::format("a search of {} {}", input_->size(), input_->kind());
  }

 private:
  std::shared_ptr<const SearchInput> input_;
};

class StepTrial final : public Trial {
 public:
  StepTrial(const WorldOptions& options, std::shared_ptr<const State> start, std::uint64_t steps)
      : world_(options), start_(std::move(start)), steps_(steps) {}

  /// The first step after a restore has to sort the balls and find every contact.
  void rewind() override {
    world_.restore(*start_);
    world_.step();
  }

  Sample run() override {
    const WorldStats before = world_.stats();
    const parallel::Stopwatch watch;
    world_.step(steps_);
    StepCost cost;
    cost.add(before, world_.stats(), watch.seconds());
    return {start_->balls.size(),
            {{"integrate", cost.stats.integrate_seconds},
             {"search", cost.stats.search_seconds},
             {"contact", cost.stats.contact_seconds},
             {"other", cost.stats.other_seconds},
             {"total", cost.seconds}},
            ThreadStats(cost.stats)};
  }

  std::uint64_t digest() const override { return world_.digest(); }

 private:
  World world_;
  std::shared_ptr<const State> start_;
  std::uint64_t steps_;
};

/// A scene begins cold, and often empty. Without a count, this goes on to its middle, or until a fixed amount
/// of work is done.
void warm_up(World& world, std::optional<std::uint64_t> count, std::uint64_t usual_count) {
  constexpr std::uint64_t kStepsInBatch = 50;
  constexpr std::uint64_t kMostBallSteps = 100'000'000;
  const std::uint64_t steps = count.value_or(usual_count);
  ProgressBar progress(steps, "steps of warm-up");
  for (std::uint64_t done = 0, ball_steps = 0; done < steps && (count || ball_steps < kMostBallSteps);) {
    const std::uint64_t batch = std::min(kStepsInBatch, steps - done);
    world.step(batch);
    ball_steps += batch * std::max<std::uint64_t>(world.size(), 1);
    progress.show(done += batch);
  }
}

class StepWorkload final : public Workload {
 public:
  StepWorkload(const ScaleArguments& arguments, World world, std::uint64_t usual_warmup,
               std::uint64_t usual_steps)
      : options_(world.options()), steps_(arguments.steps.value_or(usual_steps)) {
    if (arguments.weak) free_axis(options_);
    const std::uint64_t first_step = world.steps();
    warm_up(world, arguments.warmup, usual_warmup);
    warmup_ = world.steps() - first_step;
    if (world.size() == 0)
      throw Error(
          fmt::format("there are no balls after a warm-up of {} steps; give another --warmup", warmup_));
    state_ = std::make_shared<State>(world.state());
    options_.threads = 0;
  }

  std::unique_ptr<Trial> trial(int copies) const override {
    WorldOptions options = options_;
    std::shared_ptr<const State> start = state_;
    if (copies > 1) {
      Balls balls = side_by_side(state_->balls, copies, free_axis(options), options.domain);
      start = std::make_shared<State>(
          State{.balls = std::move(balls), .steps = state_->steps, .clock = state_->clock});
    }
    auto trial = std::make_unique<StepTrial>(options, std::move(start), steps_);
    trial->rewind();
    trial->run();
    return trial;
  }

  void describe(Report& report) const override {
    report.add_text("work", "steps");
    report.add_count("warmup", warmup_);
    report.add_count("steps", steps_);
  }
  std::string phrase() const override {
    return fmt::format("{} steps of {} balls, after {} of warm-up", steps_, state_->balls.size(), warmup_);
  }

 private:
  WorldOptions options_;
  std::uint64_t steps_;
  std::uint64_t warmup_ = 0;
  std::shared_ptr<const State> state_;
};

void refuse_search_options(const ScaleArguments& arguments) {
  const SearchOptions& search = arguments.search;
  const io::ReadOptions& read = arguments.read;
  if (read.radius || read.frame || !read.columns.empty() || !read.format.empty() || !read.decimal.empty() ||
      arguments.periods || arguments.periodic_axes || search.strict || search.margin != 0) {
    throw Error(
        "--radius, --columns, --format, --frame, --decimal, --periodic, --strict and --margin do not apply "
        "to a scene or a checkpoint");
  }
}

}  // namespace

std::unique_ptr<Workload> Workload::load(const ScaleArguments& arguments, int threads) {
  constexpr std::uint64_t kUsualSteps = 200;
  const auto of_world = [&](World world, std::uint64_t warmup, std::uint64_t steps) {
    return naming_file(arguments.file, [&] {
      return std::make_unique<StepWorkload>(arguments, std::move(world), warmup, steps);
    });
  };
  if (!is_scene(arguments.file)) refuse_overrides(arguments.overrides);
  if (!is_scene(arguments.file) && !io::is_checkpoint(arguments.file)) {
    if (arguments.steps || arguments.warmup)
      throw Error("--steps and --warmup need a checkpoint, or a scene, whose name ends in .toml");
    return std::make_unique<SearchWorkload>(arguments);
  }
  refuse_search_options(arguments);
  if (!is_scene(arguments.file)) {
    io::Resumed resumed = io::resume(arguments.file, threads);
    print_notes(resumed.notes);
    return of_world(std::move(resumed.world), 0, kUsualSteps);
  }
  io::Scene scene = io::read_scene(arguments.file, arguments.overrides);
  print_notes(scene.notes);
  FilePlan plan;
  for (const std::filesystem::path& input : scene.files) plan.reads(input);
  for (const std::string& output : arguments.outputs) plan.writes(output);
  plan.check();
  scene.options.threads = threads;
  const std::uint64_t length = scene.last_step.value_or(10 * kUsualSteps);
  return of_world(naming_file(arguments.file, [&] { return io::make_world(scene); }), length / 2,
                  length > 0 ? std::min(length, kUsualSteps) : kUsualSteps);
}

}  // namespace carom::command
