#include <algorithm>
#include <numeric>

#include "carom/simd.hpp"
#include "contacts.hpp"
#include "io/formats/shares.hpp"
#include "io/stream/text.hpp"
#include "mpi/shared_search.hpp"
#include "parallel/stopwatch.hpp"
#include "rank_processes.hpp"
#include "threads.hpp"

namespace carom::command {
namespace {

/// All but an array of pairs need the balls too, which the first rank then reads whole.
void write_gathered(const ContactsArguments& arguments, const io::Reading& read, std::span<const Pair> pairs,
                    const SearchOptions& options) {
  const bool needs_balls = arguments.contacts || !io::lowered(*arguments.output).ends_with(".npy");
  const Balls balls = needs_balls ? io::read_ball_file(arguments.file, read).balls : Balls{};
  write_outputs(arguments, &balls, pairs, options);
}

}  // namespace

void RankProcesses::contacts(const ContactsArguments& arguments) {
  SearchOptions options = arguments.search;
  const ThreadAllowance allowance(threads(options.threads));
  if (is_first()) check_outputs(arguments);
  io::Reading read = arguments.read;
  read.geometry_only = true;
  const io::FileShare share = io::read_share(arguments.file, read, ranks_.share());
  const auto* file = std::get_if<io::BallFile>(&share.shapes);
  if (file == nullptr) return is_first() ? command::contacts(arguments) : void();
  print_notes(file->notes);
  options = search_options_for(arguments, file);
  options.threads = allowance.count();

  // Rows stand in for ids, so the pairs are those of carom, and come home in order.
  std::vector<Id> rows(file->balls.size());
  std::iota(rows.begin(), rows.end(), share.first_row);
  mpi::SharedSearch search(ranks_, options);
  std::span<const IdPair> found;
  std::uint64_t count = 0;
  double best_seconds = HUGE_VAL;
  for (int done = 0; done < arguments.repeat; ++done) {
    agree(0);
    const parallel::Stopwatch watch;
    naming_file(arguments.file, [&] {
      if (!arguments.count) found = search.pairs(file->balls, rows);
      count = arguments.count ? search.count(file->balls) : total(found.size());
    });
    best_seconds = std::min(best_seconds, watch.seconds());
  }
  std::vector<Pair> pairs(found.size());
  std::ranges::transform(found, pairs.begin(), [](IdPair pair) {
    return Pair{static_cast<Row>(pair.a), static_cast<Row>(pair.b)};
  });

  Report report;
  report.add_count("balls", total(rows.size()));
  report.add_count("pairs", count);
  if (!arguments.count) report.add_digest(total(digest(pairs)));
  SearchStats stats = search.stats();
  stats.pair_tests = total(stats.pair_tests);
  add_search_costs(report, best_seconds, stats);
  report.add_count("threads", allowance.count());
  report.add_text("simd", std::string(simd_target()));
  add_rank_rows(report, search.rank_stats());
  if (arguments.output || arguments.contacts) {
    const std::vector<Pair> all = ranks_.to_first<Pair>(pairs);
    if (is_first()) write_gathered(arguments, read, all, options);
  }
  report.print(arguments.json);
}

}  // namespace carom::command
