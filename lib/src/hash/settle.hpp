#pragma once

#include <array>
#include <cstdint>

#include "hash/grid.hpp"
#include "hash/source.hpp"
#include "reduce/pair_collector.hpp"

namespace carom::hash {

/// What the float tests have found since the last settlement.
struct Hits {
  static constexpr std::size_t kBatch = 512;
  /// A batch may overflow by a vector, and one more is written past its end.
  static constexpr std::size_t kRoom = kBatch + 32;

  /// Pairs that surely touch: as found, and then in the order of the result.
  std::array<Row, kRoom> seeker_rows;
  std::array<Row, kRoom> other_rows;
  std::array<Pair, 2 * kRoom> pairs;
  /// The slots of pairs that are within float error of touching.
  std::array<std::uint32_t, kRoom> doubtful_seekers;
  std::array<std::uint32_t, kRoom> doubtful_others;
  std::size_t doubts = 0;
};

/// Asks the exact rule about doubtful hits, and hands pairs to the collector.
template <Shape S>
class Settler {
 public:
  Settler(const Source<S>& source, reduce::PairCollector& collector)
      : source_(source), writer_(collector.writer()) {}

  Hits& hits() { return hits_; }

  /// Settles `sure` pairs and all the doubts, which took `tests` pair tests to find.
  void settle(std::size_t sure, const Grid<S>& seekers, const Grid<S>& grid, std::size_t tests);

 private:
  const Source<S>& source_;
  reduce::PairWriter writer_;
  Hits hits_;
};

}  // namespace carom::hash
