#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "carom/ball_view.hpp"
#include "carom/box_view.hpp"
#include "carom/detail/empty_braces.hpp"
#include "carom/export.h"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"
#include "carom/search_stats.hpp"

namespace carom {

/// Finds the balls that touch or the boxes that overlap, and keeps its buffers from one search to the next.
/// Use each detector from one thread at a time.
///
/// Within one set, a pair has i < j. Between two sets, `i` is a row of the first and `j` a row of the second.
/// Every search throws Error for a number out of range, naming the first such row.
class CAROM_API Detector {
 public:
  using Receiver = std::function<void(std::span<const Pair>)>;

  /// Throws Error for an option out of range.
  explicit Detector(const SearchOptions& options = {});
  explicit Detector(detail::EmptyBraces /*defaults*/) : Detector() {}
  Detector(Detector&&) noexcept;
  Detector& operator=(Detector&&) noexcept;
  ~Detector();

  /// Pairs that touch, ascending. The same for any thread count. Valid until the next call on
  /// this detector. Throws Error if there are more than `max_pairs`.
  std::span<const Pair> pairs(const BallView& balls) &;
  std::span<const Pair> pairs(const BoxView& boxes) &;
  std::span<const Pair> pairs_between(const BallView& first, const BallView& second) &;
  std::span<const Pair> pairs_between(const BoxView& first, const BoxView& second) &;

  /// How many pairs touch. Needs no memory for them, and has no limit.
  std::uint64_t count(const BallView& balls);
  std::uint64_t count(const BoxView& boxes);
  std::uint64_t count_between(const BallView& first, const BallView& second);
  std::uint64_t count_between(const BoxView& first, const BoxView& second);

  /// Hands over the list of pairs() in consecutive pieces, on the calling thread, for results too large to
  /// hold. Memory is proportional to the number of balls. `receive` must not use this detector.
  void stream(const BallView& balls, const Receiver& receive);
  void stream(const BoxView& boxes, const Receiver& receive);
  void stream_between(const BallView& first, const BallView& second, const Receiver& receive);
  void stream_between(const BoxView& first, const BoxView& second, const Receiver& receive);

  const SearchOptions& options() const;
  /// The cost of the latest search.
  const SearchStats& stats() const;

 private:
  struct CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

/// Detector::pairs, as a vector. To search again and again, keep a Detector.
CAROM_API std::vector<Pair> find_pairs(const BallView& balls, const SearchOptions& options = {});
CAROM_API std::vector<Pair> find_pairs(const BoxView& boxes, const SearchOptions& options = {});

/// The same between two sets.
CAROM_API std::vector<Pair> find_pairs_between(const BallView& first, const BallView& second,
                                               const SearchOptions& options = {});
CAROM_API std::vector<Pair> find_pairs_between(const BoxView& first, const BoxView& second,
                                               const SearchOptions& options = {});

}  // namespace carom
