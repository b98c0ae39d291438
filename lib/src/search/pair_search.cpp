#include "search/pair_search.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/plausible_pairs.hpp"
#include "geometry/problem_limits.hpp"
#include "hash/ball_source.hpp"
#include "hash/box_source.hpp"
#include "hash/periodic_source.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/meter.hpp"
#include "parallel/stage.hpp"
#include "search/brute_force.hpp"
#include "search/tree_search.hpp"

namespace carom {
namespace {

SearchOptions checked(const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  check_length("margin", options.margin);
  check_threads(options.threads);
  return options;
}

}  // namespace

PairSearch::PairSearch(const SearchOptions& options)
    : options_(checked(options)), rule_(options), team_(options.threads) {}

void PairSearch::set_domain(const Domain& domain) {
  options_.domain = domain;
  rule_ = ContactRule(options_);
}

void PairSearch::set_margin(double margin, std::uint64_t max_pairs) {
  options_.margin = margin;
  options_.max_pairs = max_pairs;
  rule_ = ContactRule(options_);
}

template <class View>
std::span<const Pair> PairSearch::pairs(const Problem<View>& problem) {
  collect_list(problem);
  sort_into(sorted_);
  return sorted_;
}

template <class View>
std::vector<Pair> PairSearch::owned_pairs(const Problem<View>& problem) {
  collect_list(problem);
  std::vector<Pair> sorted;
  sort_into(sorted);
  return sorted;
}

template <class View>
std::uint64_t PairSearch::count(const Problem<View>& problem) {
  stats_ = {};
  collect(problem, false, std::numeric_limits<std::uint64_t>::max());
  return collector_.count();
}

/// Searches one slice of rows after another. A batch may hold several pairs for each ball, so that its search
/// costs no more than its pairs do, and so that a slice of one row always fits.
template <class View>
void PairSearch::stream(const Problem<View>& problem, const Detector::Receiver& receive) {
  stats_ = {};
  const std::uint64_t batch = 2 * std::uint64_t{problem.first.size() + problem.second.size()} + (1U << 21);
  const Row end = problem.first_rows.end;
  Row begin = 0;
  std::size_t rows = end;
  do {
    const RowRange slice{begin, static_cast<Row>(std::min<std::size_t>(end, begin + rows))};
    if (!collect(problem.slice(slice), true, batch)) {
      rows = (slice.size() + 3) / 4;
      continue;
    }
    sort_into(sorted_);
    if (!sorted_.empty()) receive(sorted_);
    if (sorted_.size() < batch / 3) rows = 2 * slice.size();
    begin = slice.end;
  } while (begin < end);
}

template <class View>
void PairSearch::collect_list(const Problem<View>& problem) {
  stats_ = {};
  const std::uint64_t plausible = plausible_pairs(problem.first.size() + problem.second.size());
  const std::uint64_t limit = options_.max_pairs;
  const GroupFilter filter{problem.first.groups(), problem.second.groups()};
  const auto is_listed = [&](Pair pair) {
    return (!problem.within_first || pair.i < pair.j) && filter.allows(pair) && rule_.touch(problem, pair);
  };
  std::uint64_t room = std::min(plausible, limit);
  const auto raise_room = [&] {
    if (room < limit && surely_under(limit, problem.first.size(), problem.second.size(), is_listed))
      room = limit;
    return room;
  };
  if (collect(problem, true, room, raise_room)) return;
  // Only counting can tell a list that is near the limit from one that is past it.
  if (room == limit || !collect(problem, false, limit)) {
    throw Error("more than " + std::to_string(limit) +
                " pairs touch, which is the limit for one list; count them, stream them, or raise max_pairs");
  }
  collect(problem, true, limit);
}

/// False if there are more than `most_pairs`.
template <class View>
bool PairSearch::collect(const Problem<View>& problem, bool keep, std::uint64_t most_pairs,
                         const std::function<std::uint64_t()>& raised_limit) {
  const parallel::StandardFloatMode mode;
  const parallel::Meter meter(stats_);
  collector_.start({.first_rows = problem.first_rows,
                    .second_end = problem.second_rows.end,
                    .keep = keep,
                    .most_pairs = most_pairs,
                    .filter = {problem.first.groups(), problem.second.groups()},
                    .raised_limit = raised_limit},
                   team_);
  try {
    run_method(problem);
    collector_.finish();
  } catch (const reduce::TooManyPairs&) {
    check_rows(problem,
               rule_);  // The search may have stopped short of a bad row, which is the better complaint.
    return false;
  }
  stats_.pair_tests += collector_.tests();
  return true;
}

template <class View>
void PairSearch::run_method(const Problem<View>& problem) {
  if (std::same_as<View, BoxView> && !rule_.cell().is_open())
    throw Error("boxes cannot be searched in a periodic domain");
  if (options_.method != Method::brute) return search_space(problem);
  const parallel::Stage stage("test", &stats_.test_seconds);
  check_rows(problem, rule_);
  search_by_brute_force(problem, rule_, collector_, team_);
}

void PairSearch::search_space(const Problem<BallView>& problem) {
  const hash::RowReader<hash::Shape::ball> reader(problem, packed_balls_, team_);
  const hash::Members rows(problem);
  if (rule_.cell().is_open()) return search_space(hash::BallSource(problem, rule_, reader), rows, ball_hash_);
  search_space(hash::PeriodicSource(problem, rule_, reader), rows, ball_hash_);
}

void PairSearch::search_space(const Problem<BoxView>& problem) {
  const hash::RowReader<hash::Shape::box> reader(problem, packed_boxes_, team_);
  search_space(hash::BoxSource(problem, rule_, reader), hash::Members(problem), box_hash_);
}

template <hash::Shape S>
void PairSearch::search_space(const hash::Source<S>& source, const hash::Members& rows,
                              hash::SpatialHash<S>& spatial_hash) {
  if (options_.method == Method::octree) return search_by_tree(source, rows, collector_, stats_);
  spatial_hash.search({source, collector_, rows.size() > rows.first_size()}, rows, team_, stats_);
}

template <class List>
void PairSearch::sort_into(List& list) {
  const parallel::Meter meter(stats_);
  const parallel::Stage stage("reduce", &stats_.reduce_seconds);
  list.clear();
  list.resize(collector_.count());
  collector_.sort_into(list, team_);
}

template std::span<const Pair> PairSearch::pairs(const Problem<BallView>&);
template std::span<const Pair> PairSearch::pairs(const Problem<BoxView>&);
template std::vector<Pair> PairSearch::owned_pairs(const Problem<BallView>&);
template std::vector<Pair> PairSearch::owned_pairs(const Problem<BoxView>&);
template std::uint64_t PairSearch::count(const Problem<BallView>&);
template std::uint64_t PairSearch::count(const Problem<BoxView>&);
template void PairSearch::stream(const Problem<BallView>&, const Detector::Receiver&);
template void PairSearch::stream(const Problem<BoxView>&, const Detector::Receiver&);

}  // namespace carom
