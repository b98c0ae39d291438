#pragma once

#include <atomic>
#include <memory>
#include <numeric>

#include "carom/results/answers.hpp"
#include "parallel/arrays.hpp"
#include "parallel/per_worker.hpp"
#include "query/batch.hpp"

namespace carom::bvh {

/// Gathers the lists of a batch as compressed rows, with no allocation for each.
template <class Item>
class RowGatherer {
 public:
  explicit RowGatherer(std::uint64_t most_items) : most_items_(most_items) {}

  /// `fill(k, found)` appends answer k to an empty vector. If all have one `length`, they go straight to
  /// their places. Throws Error if there are too many items.
  template <class Query, class Fill>
  Answers<Item> gather(const query::Batch<Query>& batch, std::size_t length, const Fill& fill) && {
    workers_.make_room(batch.team);
    rows_->starts.reset(batch.queries.size() + 1);
    const auto answer = [&](std::size_t k, std::size_t worker) -> const std::vector<Item>& {
      workers_[worker].found.clear();
      fill(k, workers_[worker].found);
      return workers_[worker].found;
    };
    length == query::kAnyLength ? gather_by_piles(batch, answer) : gather_in_place(batch, length, answer);
    return {rows_->starts, rows_->items, rows_};
  }

 private:
  struct Rows {
    parallel::Buffer<std::uint64_t> starts;
    parallel::Buffer<Item> items;
  };
  struct Worker {
    std::vector<Item> found;
    /// All that it has found, of which so many have been counted toward the limit.
    parallel::Buffer<Item> pile;
    std::size_t counted = 0;
  };
  struct Place {
    std::size_t worker, first;
  };

  void check_total(double items) const {
    if (items <= static_cast<double>(most_items_)) return;
    throw Error("the answers hold more than " + std::to_string(most_items_) +
                " items; ask in smaller batches, or raise max_pairs");
  }

  void gather_in_place(const auto& batch, std::size_t length, const auto& answer) {
    const std::size_t count = batch.queries.size();
    check_total(static_cast<double>(count) * static_cast<double>(length));
    rows_->items.reset(count * length);
    Item* const items = rows_->items.data();
    parallel::for_each_row(count + 1, batch.team, [&](std::size_t k) { rows_->starts[k] = k * length; });
    batch.for_each(
        [&](std::size_t k, std::size_t worker) {
          std::copy_n(answer(k, worker).data(), length, items + k * length);
        },
        [&](std::size_t k) { parallel::prefetch(items + k * length, std::min<std::size_t>(length, 16)); });
  }

  void gather_by_piles(const auto& batch, const auto& answer) {
    constexpr std::size_t kItemsUncounted = 1 << 16;
    parallel::Buffer<std::uint64_t>& starts = rows_->starts;
    parallel::Buffer<Place> places;
    places.reset(batch.queries.size());
    std::atomic<std::uint64_t> counted = 0;
    const auto pile_up = [&](std::size_t k, std::size_t worker) {
      if (counted.load(std::memory_order_relaxed) > most_items_) return;
      const std::vector<Item>& found = answer(k, worker);
      Worker& own = workers_[worker];
      places[k] = {worker, own.pile.size()};
      starts[k + 1] = found.size();
      own.pile.resize(own.pile.size() + found.size());
      std::copy_n(found.data(), found.size(), own.pile.end() - found.size());
      if (own.pile.size() > own.counted + kItemsUncounted)
        counted += own.pile.size() - std::exchange(own.counted, own.pile.size());
    };
    batch.for_each(pile_up, [&](std::size_t k) { parallel::prefetch(&places[k], 1); });
    check_total(static_cast<double>(counted));
    starts[0] = 0;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    check_total(static_cast<double>(starts[places.size()]));
    rows_->items.reset(starts[places.size()]);
    parallel::for_each_row(places.size(), batch.team, [&](std::size_t k) {
      std::copy_n(workers_[places[k].worker].pile.data() + places[k].first, starts[k + 1] - starts[k],
                  &rows_->items[starts[k]]);
    });
  }

  std::uint64_t most_items_;
  std::shared_ptr<Rows> rows_ = std::make_shared<Rows>();
  parallel::PerWorker<Worker> workers_;
};

}  // namespace carom::bvh
