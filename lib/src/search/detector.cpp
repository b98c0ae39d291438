#include "carom/detector.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/stopwatch.hpp"
#include "search/pair_finder.hpp"

namespace carom {
namespace {

using Receiver = std::function<void(std::span<const Pair>)>;

SearchOptions checked(const SearchOptions& options) {
  check_length("margin", options.margin);
  check_threads(options.threads);
  return options;
}

}  // namespace

class Detector::Impl {
 public:
  explicit Impl(const SearchOptions& chosen)
      : options(checked(chosen)), team_(chosen.threads), finder_(chosen) {}

  /// Sorts the pairs into `list`, which is a vector or a Buffer.
  template <class View, class List>
  void list(const Problem<View>& problem, List& list) {
    const parallel::StandardFloatMode mode;
    stats = {};
    // Past this many, count before going on, so that a list that will be refused is never allocated.
    const std::uint64_t plausible =
        32 * std::uint64_t{problem.first.size() + problem.second.size()} + (1U << 22);
    if (!collect(problem, true, std::min(plausible, options.max_pairs))) {
      if (plausible >= options.max_pairs || !collect(problem, false, options.max_pairs)) refuse_list();
      collect(problem, true, options.max_pairs);
    }
    sort_into(list);
  }

  template <class View>
  std::span<const Pair> pairs(const Problem<View>& problem) {
    list(problem, sorted_);
    return sorted_;
  }

  template <class View>
  std::uint64_t count(const Problem<View>& problem) {
    const parallel::StandardFloatMode mode;
    stats = {};
    collect(problem, false, std::numeric_limits<std::uint64_t>::max());
    return collector_.count();
  }

  /// Searches one slice of rows after another. A batch may hold several pairs for each ball, so that its
  /// search costs no more than its pairs, and so that a slice of one row always fits.
  template <class View>
  void stream(const Problem<View>& problem, const Receiver& receive) {
    stats = {};
    const std::uint64_t batch = 2 * std::uint64_t{problem.first.size() + problem.second.size()} + (1U << 21);
    const Row end = problem.first_rows.end;
    Row begin = 0;
    std::size_t rows = end;
    do {
      const RowRange slice{begin, static_cast<Row>(std::min<std::size_t>(end, begin + rows))};
      if (!list_batch(problem.slice(slice), batch)) {
        rows = (slice.size() + 3) / 4;
        continue;
      }
      if (!sorted_.empty()) receive(sorted_);
      if (sorted_.size() < batch / 3) rows = 2 * slice.size();
      begin = slice.end;
    } while (begin < end);
  }

  const SearchOptions options;
  SearchStats stats;

 private:
  /// False if there are more than `most_pairs`.
  template <class View>
  bool collect(const Problem<View>& problem, bool keep, std::uint64_t most_pairs) {
    collector_.start({problem.first_rows, problem.second_rows.end, keep, most_pairs});
    try {
      finder_.find(problem, collector_, team_, stats);
    } catch (const hash::TooManyPairs&) {
      return false;
    }
    stats.pair_tests += collector_.tests();
    return true;
  }

  template <class View>
  bool list_batch(const Problem<View>& problem, std::uint64_t most_pairs) {
    const parallel::StandardFloatMode mode;
    if (!collect(problem, true, most_pairs)) return false;
    sort_into(sorted_);
    return true;
  }

  template <class List>
  void sort_into(List& list) {
    parallel::Stopwatch stopwatch;
    list.clear();
    list.resize(collector_.count());
    collector_.sort_into(list, team_);
    stats.reduce_seconds += stopwatch.lap();
  }

  [[noreturn]] void refuse_list() const {
    throw Error("more than " + std::to_string(options.max_pairs) +
                " pairs touch, which is the limit for one list; count them, stream them, or raise max_pairs");
  }

  parallel::Team team_;
  PairFinder finder_;
  hash::PairCollector collector_;
  parallel::Buffer<Pair> sorted_;
};

Detector::Detector(const SearchOptions& options) : impl_(std::make_unique<Impl>(options)) {}
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;
Detector::~Detector() = default;

std::span<const Pair> Detector::pairs(const BallView& balls) & {
  return impl_->pairs(Problem<BallView>::within(balls));
}

std::uint64_t Detector::count(const BallView& balls) {
  return impl_->count(Problem<BallView>::within(balls));
}

void Detector::stream(const BallView& balls, const Receiver& receive) {
  impl_->stream(Problem<BallView>::within(balls), receive);
}

const SearchOptions& Detector::options() const { return impl_->options; }
const SearchStats& Detector::stats() const { return impl_->stats; }

std::vector<Pair> find_pairs(const BallView& balls, const SearchOptions& options) {
  std::vector<Pair> pairs;
  Detector(options).impl_->list(Problem<BallView>::within(balls), pairs);
  return pairs;
}

}  // namespace carom
