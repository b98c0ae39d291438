#include <filesystem>
#include <limits>
#include <span>

#include "carom/detector.hpp"
#include "carom/io/read.hpp"
#include "carom/io/write.hpp"
#include "carom/simd.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timer.hpp"

namespace carom::command {
namespace {

struct Search {
  std::span<const Pair> pairs;  ///< Empty if they were only counted.
  std::uint64_t count = 0;
  double best_seconds = std::numeric_limits<double>::infinity();
  SearchStats best_stats;
};

Search search(Detector& detector, const BallView& balls, const ContactsArguments& arguments) {
  Search found;
  ProgressBar progress(arguments.repeat, "searches");
  for (int done = 0; done < arguments.repeat; progress.show(++done)) {
    const Timer timer;
    if (!arguments.count) found.pairs = detector.pairs(balls);
    found.count = arguments.count ? detector.count(balls) : found.pairs.size();
    if (const double seconds = timer.seconds(); seconds < found.best_seconds) {
      found.best_seconds = seconds;
      found.best_stats = detector.stats();
    }
  }
  return found;
}

void check_output(const std::string& output, const std::string& input) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, input, missing))
    throw Error(output + ": the pairs would overwrite the balls; give -o another name");
  io::check_writable(output);
}

void add_costs(Report& report, const Search& found) {
  report.add_measurement("milliseconds", 1e3 * found.best_seconds);
  report.add_measurement("bin_milliseconds", 1e3 * found.best_stats.bin_seconds);
  report.add_measurement("test_milliseconds", 1e3 * found.best_stats.test_seconds);
  report.add_measurement("reduce_milliseconds", 1e3 * found.best_stats.reduce_seconds);
  report.add_count("pair_tests", found.best_stats.pair_tests);
}

}  // namespace

void contacts(const ContactsArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  const std::string simd(simd_target());
  Detector detector(arguments.search);
  if (arguments.output) check_output(*arguments.output, arguments.file);

  const Balls balls =
      io::read_balls(arguments.file, {.geometry_only = true, .radius = arguments.radius}).balls;
  const Search found = naming_file(arguments.file, [&] { return search(detector, balls, arguments); });
  if (arguments.output) io::write_pairs(*arguments.output, found.pairs);

  Report report;
  report.add_count("balls", balls.size());
  report.add_count("pairs", found.count);
  if (!arguments.count) report.add_digest(digest(found.pairs));
  add_costs(report, found);
  report.add_count("threads", threads.count());
  report.add_text("simd", simd);
  report.print(arguments.json);
}

}  // namespace carom::command
