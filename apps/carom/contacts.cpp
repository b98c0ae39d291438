#include <filesystem>

#include "carom/detector.hpp"
#include "carom/io/write.hpp"
#include "carom/simd.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timed_search.hpp"

namespace carom::command {
namespace {

TimedSearch fastest_search(Detector& detector, const SearchInput& input, const ContactsArguments& arguments) {
  TimedSearch search(detector, input);
  ProgressBar progress(arguments.repeat, "searches");
  for (int done = 0; done < arguments.repeat; progress.show(++done))
    arguments.count ? search.count() : search.list();
  return search;
}

void check_output(const std::string& output, const std::string& input) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, input, missing))
    throw Error(output + ": the pairs would overwrite the input; give -o another name");
  io::check_writable(output);
}

void add_costs(Report& report, const TimedSearch& found) {
  report.add_measurement("milliseconds", 1e3 * found.best_seconds());
  report.add_measurement("bin_milliseconds", 1e3 * found.best_stats().bin_seconds);
  report.add_measurement("test_milliseconds", 1e3 * found.best_stats().test_seconds);
  report.add_measurement("reduce_milliseconds", 1e3 * found.best_stats().reduce_seconds);
  report.add_count("pair_tests", found.best_stats().pair_tests);
}

}  // namespace

void contacts(const ContactsArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  const std::string simd(simd_target());

  if (arguments.output) check_output(*arguments.output, arguments.file);

  const SearchInput input(arguments);
  Detector detector(input.options());
  const TimedSearch found =
      naming_file(arguments.file, [&] { return fastest_search(detector, input, arguments); });
  if (arguments.output) io::write_pairs(*arguments.output, found.pairs());

  Report report;
  report.add_count(input.kind(), input.size());
  report.add_count("pairs", found.pair_count());
  if (!arguments.count) report.add_digest(digest(found.pairs()));
  add_costs(report, found);
  report.add_count("threads", threads.count());
  report.add_text("simd", simd);
  report.print(arguments.json);
}

}  // namespace carom::command
