#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "carom/simd.hpp"
#include "file_plan.hpp"
#include "parallel/stopwatch.hpp"
#include "progress_bar.hpp"
#include "search/method_names.hpp"
#include "study/central_part.hpp"
#include "study/machine.hpp"
#include "study/study_files.hpp"
#include "subcommands.hpp"
#include "threads.hpp"

namespace carom::command {
namespace {

/// Over a billion tests, which take half a minute on one core.
constexpr std::size_t kMostRowsForBruteForce = 50'000;

/// A first search also starts threads and touches memory, so a quick one is repeated.
constexpr int kMostSearches = 5;
constexpr double kEnoughSeconds = 0.2;

/// Ascending. A plot needs several, so by default it gets two in each decade.
std::vector<std::uint64_t> sizes_for(const CompareArguments& arguments, const SearchInput& input) {
  std::set<std::uint64_t> sizes(arguments.sizes.begin(), arguments.sizes.end());
  if (!sizes.empty() && *sizes.rbegin() > input.size())
    throw Error(fmt::format("{}: --sizes asks for {} {}, and there are {}", arguments.file, *sizes.rbegin(),
                            input.kind(), input.size()));
  if (sizes.empty()) {
    const bool has_plot = std::ranges::any_of(arguments.outputs, Chart::can_write);
    for (std::uint64_t decade = 10; has_plot && decade < input.size(); decade *= 10)
      sizes.insert({decade, decade / 10 * 32});
    std::erase_if(sizes, [&](std::uint64_t size) { return 3 * size > 2 * input.size(); });
    sizes.insert(input.size());
  }
  return {sizes.begin(), sizes.end()};
}

class Comparison {
 public:
  explicit Comparison(const std::vector<std::string>& skipped) {
    for (std::size_t k = 0; k < kMethodNames.size(); ++k) {
      const auto& [name, method] = kMethodNames[k];
      if (std::ranges::count(skipped, name) > 0) continue;
      const Curve curve{method == Method::octree ? "octree, one thread" : std::string(name),
                        kCurveColors[kMethodNames.size() - 1 - k]};
      methods_.push_back({std::string(name), method, curve, curve});
    }
    if (methods_.empty()) throw Error("--skip leaves no method to run");
  }

  /// Returns a row for each method.
  std::vector<Report> add(const SearchInput& input) {
    std::vector<Report> rows;
    std::set<std::pair<std::uint64_t, std::uint64_t>> answers;
    for (Contender& contender : methods_) {
      Report& row = rows.emplace_back();
      row.add_text("method", contender.name);
      if (contender.method == Method::brute && input.size() > kMostRowsForBruteForce) {
        const std::uint64_t n = input.size();
        note_ = fmt::format("brute force is skipped above {} {}; it would make {} tests",
                            kMostRowsForBruteForce, input.kind(), n * (n - 1) / 2);
        continue;
      }
      answers.insert(measure(input, contender, row));
    }
    agree_ = agree_ && answers.size() <= 1;
    return rows;
  }

  bool agree() const { return agree_; }
  const std::string& note() const { return note_; }

  std::vector<Panel> panels(const std::string& kind) const {
    std::vector<Panel> panels{{"Time", kind, Axis::Kind::decades, "milliseconds", Axis::Kind::decades},
                              {"Pair tests", kind, Axis::Kind::decades, "tests", Axis::Kind::decades}};
    for (const Contender& contender : methods_) {
      panels[0].curves.push_back(contender.times);
      panels[1].curves.push_back(contender.tests);
    }
    return panels;
  }

 private:
  struct Contender {
    std::string name;
    Method method;
    Curve times, tests;
  };

  /// Returns the number of pairs, and their digest.
  static std::pair<std::uint64_t, std::uint64_t> measure(const SearchInput& input, Contender& contender,
                                                         Report& row) {
    SearchOptions options = input.options();
    options.method = contender.method;
    Detector detector(options);
    TimedSearch search(detector, input);
    const parallel::Stopwatch watch;
    for (int done = 0; done < kMostSearches && (done == 0 || watch.seconds() < kEnoughSeconds); ++done)
      search.list();

    const std::pair answer(search.pair_count(), digest(search.pairs()));
    row.add_count("pair_tests", search.best_stats().pair_tests);
    row.add_count("pairs", answer.first);
    row.add_measurement("milliseconds", 1e3 * search.best_seconds());
    row.add_digest(answer.second);
    const auto size = static_cast<double>(input.size());
    contender.times.points.push_back({size, 1e3 * search.best_seconds()});
    contender.tests.points.push_back({size, static_cast<double>(search.best_stats().pair_tests)});
    return answer;
  }

  std::vector<Contender> methods_;
  bool agree_ = true;
  std::string note_;
};

}  // namespace

void compare(const CompareArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  const Machine machine = Machine::here();
  const std::string on_machine = machine.sentence();
  check_study_files(arguments.file, arguments.outputs);
  if (is_scene(arguments.file))
    throw Error(arguments.file + ": this is a scene, and compare needs a file of balls or boxes");
  Comparison comparison(arguments.skipped);
  const SearchInput input(arguments);
  const std::vector<std::uint64_t> sizes = sizes_for(arguments, input);
  std::optional<CentralPart> parts;
  if (sizes.front() < input.size()) parts.emplace(input);

  std::vector<Report> latest;
  std::vector<Report> by_size;
  naming_file(arguments.file, [&] {
    ProgressBar progress(sizes.size(), "sizes");
    for (std::size_t k = 0; k < sizes.size(); progress.show(++k)) {
      latest =
          parts && sizes[k] < input.size() ? comparison.add(parts->of_size(sizes[k])) : comparison.add(input);
      for (const Report& row : latest) {
        by_size.emplace_back().add_count(input.kind(), sizes[k]);
        by_size.back().add_entries_of(row);
      }
    }
  });

  Report report;
  report.add_count(input.kind(), sizes.back());
  report.add_flag("agree", comparison.agree());
  if (!comparison.note().empty()) report.add_text("note", comparison.note());
  report.add_count("threads", threads.count());
  Report brief = report;
  brief.add_text("simd", std::string(simd_target()));
  brief.add_rows("methods", sizes.size() > 1 ? by_size : latest);
  report.add_text("input", arguments.file);
  machine.describe(report);
  report.add_rows("methods", latest);
  report.add_rows("sizes", by_size);
  (arguments.json ? report : brief).print(arguments.json);
  const std::string name = as_utf8(std::filesystem::path(arguments.file).filename());
  write_study_files(
      arguments.outputs, report, "sizes",
      {comparison.panels(input.kind()),
       {fmt::format("{}: the {} nearest to its middle, on {} threads. The best of up to {} searches.", name,
                    input.kind(), threads.count(), kMostSearches),
        on_machine}});
  if (!comparison.agree()) throw Error(arguments.file + ": the methods disagree, which is a bug in carom");
}

}  // namespace carom::command
