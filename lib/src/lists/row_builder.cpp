#include "lists/row_builder.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <numeric>
#include <string>

#include "carom/detector.hpp"
#include "geometry/group_filter.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/arrays.hpp"
#include "parallel/stage.hpp"

namespace carom::lists {
namespace {

GroupFilter filter_of(const ListProblem& problem) {
  return {problem.seekers.snapshot().groups(), problem.candidates.snapshot().groups()};
}

std::span<Site> row_of(const FoundRows& found, std::size_t k) {
  return {found.sites + found.starts[k], found.sites + found.starts[k + 1]};
}

/// Moves the sites that the groups allow to the front, and returns them.
std::span<Site> allowed(const ListProblem& problem, const GroupFilter& filter, Row row,
                        std::span<Site> sites) {
  const auto is_ignored = [&](Site site) { return !filter.allows({row, problem.candidates.row_of(site)}); };
  return sites.first(sites.size() - std::ranges::remove_if(sites, is_ignored).size());
}

void check_entries(const RowBuilder::Job& job, std::uint64_t entries) {
  if ((job.problem.wanted == Wanted::others ? entries / 2 : entries) <= job.search.max_pairs) return;
  throw Error(
      "more than " + std::to_string(job.search.max_pairs) +
      " pairs are neighbors, which is the limit for one list; shorten their reach, or raise max_pairs");
}

/// Replaces each number by the sum of those up to it.
void add_up(std::span<std::uint64_t> numbers, const parallel::Team& team) {
  constexpr std::size_t kGrain = 4 * parallel::kRowsToCopy;
  std::vector<std::uint64_t> before(numbers.size() / kGrain + 2);
  team.for_each_block(numbers.size(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    before[begin / kGrain + 1] = std::reduce(numbers.begin() + begin, numbers.begin() + end);
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  team.for_each_block(numbers.size(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::uint64_t sum = before[begin / kGrain];
    for (std::size_t k = begin; k < end; ++k) numbers[k] = sum += numbers[k];
  });
}

}  // namespace

void RowBuilder::build(const Job& job, const parallel::Team& team, NeighborListStats& stats) {
  workers_.make_room(team);
  for (Worker& worker : workers_.all()) worker.tests = worker.counted = 0;
  if (job.search.method == Method::hash) {
    const parallel::Stage stage("bin", &stats.bin_seconds);
    stats.binned_balls = partition_.bin(job.problem, job.seekers_changed, job.candidates_changed, team);
    list_tasks(team);
  }
  const parallel::Stage stage("test", &stats.test_seconds);
  if (job.search.method != Method::hash) find_pairs(job, stats);
  count(job, team);
  fill(job, team);
  for (const Worker& worker : workers_.all()) stats.pair_tests += worker.tests;
}

void RowBuilder::list_tasks(const parallel::Team& team) {
  // A tile that could not be cut smaller is shared. Each share reads all its candidates, so there are few.
  constexpr std::size_t kMostWork = std::size_t{1} << 29;
  constexpr std::size_t kLeastShare = 256;
  const Deal& seekers = partition_.seekers();
  const Deal& candidates = partition_.candidates();
  tasks_.clear();
  for (std::size_t tile = 0; tile < partition_.tile_count(); ++tile) {
    if (seekers.size(tile) == 0 || candidates.size(tile) == 0) continue;
    const std::size_t share =
        std::max({kLeastShare, kMostWork / candidates.size(tile), seekers.size(tile) / team.size() + 1});
    for (std::size_t begin = 0; begin < seekers.size(tile); begin += share)
      tasks_.push_back({tile, begin, std::min(begin + share, seekers.size(tile))});
  }
}

/// Searches for balls that are a little too large, which leaves the last word to the list's own rule.
void RowBuilder::find_pairs(const Job& job, NeighborListStats& stats) {
  const ListProblem& problem = job.problem;
  std::vector<Sphere> homes(problem.seekers.row_count());
  for (std::size_t row = 0; row < homes.size(); ++row)
    homes[row] = problem.seekers.all()[problem.seekers.home_of(row)];
  const double largest =
      problem.outer_reach(problem.seekers.largest_radius(), problem.candidates.largest_radius());
  Detector detector({.method = job.search.method,
                     .margin = problem.outer_reach(0, 0) + largest * 0x1p-46,
                     .threads = job.search.threads});
  pairs_.clear();
  detector.stream_between(
      view_of(homes), view_of(problem.candidates.all()), [&](std::span<const Pair> pairs) {
        for (const auto [row, site] : pairs) {
          const Site home = problem.seekers.home_of(row);
          const bool is_wanted = problem.wanted == Wanted::all ||
                                 (problem.wanted == Wanted::others ? site != home : site > home);
          if (is_wanted && problem.accepts(home, site) &&
              filter_of(problem).allows({row, problem.candidates.row_of(site)}))
            pairs_.push_back({home, site});
        }
        check_entries(job, pairs_.size());
      });
  stats.pair_tests = detector.stats().pair_tests;
}

void RowBuilder::for_each_row(const Job& job, bool only_counts, const parallel::Team& team,
                              Receiver receive) {
  for (std::size_t next = 0; next < pairs_.size();) {
    const Site seeker = pairs_[next].i;
    parallel::Buffer<Site>& sites = workers_[0].candidates;
    for (sites.clear(); next < pairs_.size() && pairs_[next].i == seeker; ++next)
      sites.push_back(pairs_[next].j);
    const std::array<std::size_t, 2> starts{0, sites.size()};
    receive({{&seeker, 1}, starts.data(), sites.data()}, workers_[0]);
  }
  team.for_each_block(tasks_.size(), 1, [&](std::size_t k, std::size_t, std::size_t number) {
    const auto [tile, begin, end] = tasks_[k];
    Worker& worker = workers_[number];
    partition_.seekers().gather(tile, worker.seekers);
    partition_.candidates().gather(tile, worker.candidates);
    const auto pass_on = [&](const FoundRows& found) { receive(found, worker); };
    worker.tests +=
        sift({job.problem, only_counts, job.rows, pass_on},
             std::span(worker.seekers).subspan(begin, end - begin), worker.candidates, worker.memory);
  });
}

void RowBuilder::count(const Job& job, const parallel::Team& team) {
  constexpr std::uint64_t kWorthSharing = 1 << 16;
  const ListProblem& problem = job.problem;
  const GroupFilter filter = filter_of(problem);
  parallel::assign(job.rows.starts, problem.seekers.row_count() + 1, 0, team);
  job.rows.neighbors.clear();
  std::atomic<std::uint64_t> total = 0;
  for_each_row(job, filter.allows_all(), team, [&](const FoundRows& found, Worker& worker) {
    std::uint64_t* const counts = job.rows.starts.data() + 1;
    std::uint64_t counted = worker.counted;
    for (std::size_t k = 0; k < found.seekers.size(); ++k) {
      const Row row = problem.seekers.row_of(found.seekers[k]);
      counted += counts[row] = found.sites == nullptr
                                   ? found.starts[k + 1] - found.starts[k]
                                   : allowed(problem, filter, row, row_of(found, k)).size();
    }
    worker.counted = counted;
    if (counted >= kWorthSharing) check_entries(job, total += std::exchange(worker.counted, 0));
  });
  add_up(job.rows.starts, team);
  check_entries(job, job.rows.starts[problem.seekers.row_count()]);
}

void RowBuilder::fill(const Job& job, const parallel::Team& team) {
  const ListProblem& problem = job.problem;
  const GroupFilter filter = filter_of(problem);
  const std::uint64_t* const starts = job.rows.starts.data();
  const std::uint64_t entries = starts[problem.seekers.row_count()];
  job.rows.neighbors.reset(entries);
  if (job.shifts != nullptr) {
    job.shifts->reset(entries);
    site_shifts_.reset(problem.candidates.all().size());
    parallel::for_each_row(site_shifts_.size(), team, [&](std::size_t site) {
      site_shifts_[site] = to_shift(problem.candidates.shift_of(static_cast<Site>(site)));
    });
  }
  parallel::note_traffic(
      [&] { return entries * (sizeof(Row) + (job.shifts != nullptr ? sizeof(Shift) : 0)); });
  for_each_row(job, false, team, [&](const FoundRows& found, Worker&) {
    for (std::size_t k = 0; k < found.seekers.size(); ++k) {
      const Row row = problem.seekers.row_of(found.seekers[k]);
      const std::span<const Site> sites =
          filter.allows_all() ? row_of(found, k) : allowed(problem, filter, row, row_of(found, k));
      assert(sites.size() == starts[row + 1] - starts[row]);
      Row* const neighbors = job.rows.neighbors.data() + starts[row];
      if (problem.candidates.are_rows()) {
        std::copy_n(sites.data(), sites.size(), neighbors);
      } else {
        std::ranges::transform(sites, neighbors, [&](Site site) { return problem.candidates.row_of(site); });
      }
      if (job.shifts == nullptr) continue;
      const Shift own = to_shift(problem.seekers.shift_of(found.seekers[k]));
      std::ranges::transform(sites, job.shifts->data() + starts[row],
                             [&](Site site) { return site_shifts_[site] - own; });
    }
  });
}

}  // namespace carom::lists
