#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "geometry/limits.hpp"
#include "progress_bar.hpp"
#include "study/machine.hpp"
#include "study/scaling.hpp"
#include "study/study_files.hpp"
#include "subcommands.hpp"
#include "threads.hpp"

namespace carom::command {
namespace {

/// One number stands for the powers of two up to it, and itself.
std::vector<int> thread_counts(const std::vector<std::uint64_t>& given, const Machine& machine) {
  std::vector<int> counts(given.begin(), given.end());
  if (counts.empty()) counts.push_back(static_cast<int>(machine.allowed.size()));
  for (int threads = 1; given.size() < 2 && threads < counts.front(); threads *= 2) counts.push_back(threads);
  std::ranges::sort(counts);
  counts.erase(std::ranges::unique(counts).begin(), counts.end());
  return counts;
}

class ScaleStudy {
 public:
  explicit ScaleStudy(const ScaleArguments& arguments)
      : arguments_(arguments),
        counts_(thread_counts(arguments.threads, machine_)),
        scaling_{{}, {}, arguments.bandwidth} {
    const int usable = std::min(counts_.back(), static_cast<int>(machine_.allowed.size()));
    const ThreadAllowance allowance(usable);
    workload_ = Workload::load(arguments, usable);
    setting_.add_text("input", arguments.file);
    workload_->describe(setting_);
    machine_.describe(setting_);
    setting_.add_flag("pinned", arguments.pin);
    if (usable < counts_.back())
      print_notes({fmt::format("this process may use {} CPUs, so more threads than that have to share them",
                               usable)});
  }

  void run() {
    if (!arguments_.json) setting_.print(false);
    measure("strong", false);
    if (arguments_.weak) measure("weak", true);
    if (!arguments_.no_projection) naming_file(arguments_.file, [&] { project(); });
    is_complete_ = true;
    write_files();
    if (arguments_.json) {
      report().print(true);
    } else {
      Report ending;
      scaling_.add_projection(ending);
      add_verdict(ending);
      fmt::print("\n");
      ending.print(false);
    }
    if (!agree())
      throw Error(arguments_.file +
                  ": the numbers of threads give different results, which is a bug in carom");
  }

 private:
  void measure(const char* name, bool is_weak) {
    scaling_.series.push_back({name});
    for (const int threads : counts_) {
      Measurement measured{threads, is_weak ? threads : 1};
      on_threads(threads, arguments_.pin ? machine_.allowed : std::span<const int>(),
                 [&] { naming_file(arguments_.file, [&] { take_samples(measured); }); });
      scaling_.series.back().measurements.push_back(std::move(measured));
      print_latest();
      // So that a study which is cut short has lost nothing.
      write_files();
    }
  }

  void take_samples(Measurement& measured) const {
    ProgressBar progress(arguments_.repeat, "samples");
    const std::unique_ptr<Trial> trial = workload_->trial(measured.copies);
    for (int done = 0; done < arguments_.repeat; progress.show(++done)) {
      trial->rewind();
      measured.samples.push_back(trial->run());
    }
    measured.digest = trial->digest();
  }

  void project() {
    // Its patches and scratch memory are then those of the projection's threads.
    std::optional<parallel::Timeline> unused(std::in_place);
    const std::unique_ptr<Trial> trial = workload_->trial(1);
    unused.reset();
    scaling_.projection = parallel::Projection::of([&] { trial->run(); }, [&] { trial->rewind(); });
  }

  void print_latest() const {
    const Series& series = scaling_.series.back();
    const Measurement& measured = series.measurements.back();
    std::FILE* const out = arguments_.json ? stderr : stdout;
    if (series.measurements.size() == 1) {
      fmt::print(out, "\n{:<7} {:>7} {:>7} {:>9} {:>10} {:>6} {:>8} {:>10}", "scaling", "threads", "at work",
                 "balls", "median ms", "spread", "speed-up", "efficiency");
      for (std::size_t stage = 0; stage < measured.total(); ++stage)
        fmt::print(out, " {:>12}", measured.name_of(stage) + " ms");
      fmt::print(out, "\n");
    }
    const Summary time = measured.milliseconds(measured.total());
    const double speedup = series.speedup(measured, measured.total()).median;
    const int used = std::ranges::max(measured.samples, {}, [](const Sample& one) {
                       return one.threads.threads;
                     }).threads.threads;
    fmt::print(out, "{:<7} {:>7} {:>7} {:>9} {:>10.3f} {:>5.1f}% {:>8.2f} {:>10.2f}", series.name,
               measured.threads, used, measured.samples.back().balls, time.median, 100 * time.spread(),
               speedup, speedup / measured.threads);
    for (std::size_t stage = 0; stage < measured.total(); ++stage)
      fmt::print(out, " {:>12.3f}", measured.milliseconds(stage).median);
    fmt::print(out, "\n");
    std::fflush(out);
  }

  bool agree() const {
    const std::vector<Measurement>& strong = scaling_.series.front().measurements;
    return std::ranges::count(strong, strong.front().digest, &Measurement::digest) == std::ssize(strong);
  }

  std::string method() const {
    return counts_.front() == 1
               ? ""
               : fmt::format(" Speed-up takes {0} threads to be {0} times as fast as one.", counts_.front());
  }

  void add_verdict(Report& report) const {
    report.add_flag("complete", is_complete_);
    report.add_flag("agree", agree());
    report.add_text(
        "note",
        std::string("Times are medians.") + method() +
            (scaling_.projection ? " The projection is from tasks timed on one thread, and is no measurement."
                                 : ""));
  }

  Report report() const {
    Report report = setting_;
    scaling_.add_tables(report, setting_);
    add_verdict(report);
    return report;
  }

  void write_files() const {
    if (arguments_.outputs.empty()) return;
    const std::string name = as_utf8(std::filesystem::path(arguments_.file).filename());
    std::vector<std::string> caption{
        fmt::format("{}: {}. Medians of {} samples, with bars from the least to the most.", name,
                    workload_->phrase(), arguments_.repeat),
        machine_.sentence() + (arguments_.pin ? " Threads are pinned." : " Threads are not pinned.")};
    std::string cautions = method() + (is_complete_ ? "" : " The study was cut short.");
    if (std::ssize(machine_.allowed) < counts_.back())
      cautions += fmt::format(" More than {} threads have to share CPUs.", machine_.allowed.size());
    if (!cautions.empty()) caption.push_back(cautions.substr(1));
    write_study_files(arguments_.outputs, report(), "samples", {scaling_.panels(), caption});
  }

  const ScaleArguments& arguments_;
  Machine machine_ = Machine::here();
  std::vector<int> counts_;
  std::unique_ptr<Workload> workload_;
  /// What all samples have in common.
  Report setting_;
  Scaling scaling_;
  bool is_complete_ = false;
};

}  // namespace

void scale(const ScaleArguments& arguments) {
  check_positive("--bandwidth", arguments.bandwidth);
  check_study_files(arguments.file, arguments.outputs);
  ScaleStudy(arguments).run();
}

}  // namespace carom::command
