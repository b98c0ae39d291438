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
#include "trace_file.hpp"

namespace carom::command {
namespace {

struct FastestSearch {
  double seconds = HUGE_VAL;
  SearchStats stats;
  MessageCost messages;

  /// The rest of the time goes on working out which rank each ball and pair is for.
  double sharing_seconds() const {
    return seconds - (stats.bin_seconds + stats.test_seconds + stats.reduce_seconds +
                      messages.exchange_seconds + messages.wait_seconds);
  }
};

/// All but an array of pairs need the balls too, which the first rank then reads whole.
void write_gathered(const ContactsArguments& arguments, const io::Reading& read, std::span<const Pair> pairs,
                    const SearchOptions& options) {
  const bool needs_balls = arguments.contacts || !io::lowered(*arguments.output).ends_with(".npy");
  const Balls balls = needs_balls ? io::read_ball_file(arguments.file, read).balls : Balls{};
  write_outputs(arguments, &balls, pairs, options);
}

}  // namespace

void RankProcesses::contacts(const ContactsArguments& arguments) {
  if (arguments.all_images) return is_first() ? command::contacts(arguments) : void();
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
  FastestSearch best;
  const auto search_once = [&] {
    ranks_.any(false);
    const MessageCost before = message_cost();
    const parallel::Stopwatch watch;
    if (!arguments.count) found = search.pairs(file->balls, rows);
    count = arguments.count ? search.count(file->balls) : ranks_.total(found.size());
    FastestSearch latest{watch.seconds(), search.stats(), {}};
    latest.messages.add(before, message_cost());
    // All ranks report the same search.
    if (ranks_.any(is_first() && latest.seconds < best.seconds)) best = latest;
  };
  TraceFile trace(arguments.trace, ranks_);
  together([&] {
    for (int done = 0; done < arguments.repeat; ++done) naming_file(arguments.file, search_once);
  });
  together([&] { trace.write(); });
  std::vector<Pair> pairs(found.size());
  std::ranges::transform(found, pairs.begin(), [](IdPair pair) {
    return Pair{static_cast<Row>(pair.a), static_cast<Row>(pair.b)};
  });

  Report report;
  report.add_count("balls", ranks_.total(rows.size()));
  report.add_count("pairs", count);
  if (!arguments.count) report.add_digest(ranks_.total(digest(pairs)));
  best.stats.pair_tests = ranks_.total(best.stats.pair_tests);
  add_search_costs(report, best.seconds, best.stats);
  report.add_measurement("share_milliseconds", 1e3 * best.sharing_seconds());
  report.add_count("threads", allowance.count());
  report.add_text("simd", std::string(simd_target()));
  add_rank_costs(report, search.rank_stats(), best.seconds, best.messages);
  if (arguments.output || arguments.contacts) {
    const std::vector<Pair> all = ranks_.to_first<Pair>(pairs);
    if (is_first()) write_gathered(arguments, read, all, options);
  }
  report.print(arguments.json);
}

}  // namespace carom::command
