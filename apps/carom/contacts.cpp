#include "contacts.hpp"

#include "carom/contacts.hpp"
#include "carom/detector.hpp"
#include "carom/io/write.hpp"
#include "carom/shapes.hpp"
#include "carom/simd.hpp"
#include "file_plan.hpp"
#include "geometry/shape_math.hpp"
#include "geometry/vec3_math.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/writable.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timed_search.hpp"
#include "trace_file.hpp"

namespace carom::command {
namespace {

void search_repeatedly(TimedSearch& search, const ContactsArguments& arguments) {
  ProgressBar progress(arguments.repeat, "searches");
  for (int done = 0; done < arguments.repeat; progress.show(++done))
    arguments.all_images ? search.list_images() : arguments.count ? search.count() : search.list();
}

/// Each image stands in open space as a ball of its own.
Contacts contacts_of_images(const BallView& balls, std::span<const Pair> pairs,
                            std::span<const Vec3> offsets) {
  std::vector<Sphere> images(pairs.size());
  std::vector<Pair> to_images(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    images[k] = {balls.center(pairs[k].i) + offsets[k], balls.radius()[pairs[k].j]};
    to_images[k] = {pairs[k].i, static_cast<Row>(k)};
  }
  return contacts_between(balls, view_of(images), to_images);
}

std::vector<LiveContact> describe_pairs(const Balls& balls, std::span<const Pair> pairs,
                                        const SearchOptions& options, std::span<const Vec3> offsets) {
  const Contacts geometry =
      offsets.empty() ? contacts_of(balls, pairs, options) : contacts_of_images(balls, pairs, offsets);
  std::vector<LiveContact> contacts(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k)
    contacts[k] = {{io::id_of(balls, pairs[k].i), false, io::id_of(balls, pairs[k].j)},
                   geometry.normal[k],
                   geometry.depth[k],
                   geometry.point[k]};
  return contacts;
}

}  // namespace

void check_outputs(const ContactsArguments& arguments) {
  if (arguments.output) io::check_extension(*arguments.output, io::Content::pairs);
  if (arguments.contacts) io::check_extension(*arguments.contacts, io::Content::contacts);
  FilePlan plan;
  plan.reads(arguments.file);
  plan.writes(arguments.output);
  plan.writes(arguments.contacts);
  plan_trace(arguments.trace, plan);
  plan.check();
}

void write_outputs(const ContactsArguments& arguments, const Balls* balls, std::span<const Pair> pairs,
                   const SearchOptions& options, std::span<const Vec3> offsets) {
  if (arguments.contacts && balls == nullptr)
    throw Error(arguments.file + ": boxes have no normal or depth for --contacts");
  const auto write_contacts = [&] {
    if (arguments.contacts)
      io::write_contacts(*arguments.contacts, describe_pairs(*balls, pairs, options, offsets));
  };
  try {
    if (arguments.output)
      io::write_pairs(*arguments.output, pairs, balls != nullptr ? balls->id : std::span<const Id>());
  } catch (const Error&) {
    write_contacts();
    throw;
  }
  write_contacts();
}

void add_search_costs(Report& report, double seconds, const SearchStats& stats) {
  report.add_measurement("milliseconds", 1e3 * seconds);
  report.add_measurement("bin_milliseconds", 1e3 * stats.bin_seconds);
  report.add_measurement("test_milliseconds", 1e3 * stats.test_seconds);
  report.add_measurement("reduce_milliseconds", 1e3 * stats.reduce_seconds);
  report.add_count("pair_tests", stats.pair_tests);
  add_thread_use(report, stats);
}

void contacts(const ContactsArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  const std::string simd(simd_target());
  check_outputs(arguments);

  const SearchInput input(arguments);
  Detector detector(input.options());
  TimedSearch found(detector, input);
  parallel::Peers alone;
  TraceFile trace(arguments.trace, alone);
  naming_file(arguments.file, [&] { search_repeatedly(found, arguments); });
  write_outputs(arguments, input.balls(), found.pairs(), input.options(), found.offsets());
  trace.write();

  Report report;
  report.add_count(input.kind(), input.size());
  report.add_count("pairs", found.pair_count());
  if (!arguments.count) report.add_digest(digest(found.pairs()));
  add_search_costs(report, found.best_seconds(), found.best_stats());
  report.add_count("threads", threads.count());
  report.add_text("simd", simd);
  report.print(arguments.json);
}

}  // namespace carom::command
