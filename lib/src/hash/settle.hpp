#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "hash/pair_collector.hpp"
#include "hash/source.hpp"

namespace carom::hash {

/// Pairs of slots that float arithmetic could not rule out.
struct Hits {
  static constexpr std::size_t kBatch = 512;
  /// A batch may overflow by a vector, and one more is written past its end.
  static constexpr std::size_t kRoom = kBatch + 32;
  /// Set in a slot when the overlap is within float error.
  static constexpr std::int32_t kDoubtful = std::numeric_limits<std::int32_t>::min();

  std::array<std::uint32_t, kRoom> seekers;
  std::array<std::uint32_t, kRoom> slots;
};

/// Turns hits into pairs: drops those that another tile reports, and asks the exact rule about the doubtful.
template <Shape S>
class Settler {
 public:
  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read
  Settler(const Source<S>& source, PairCollector& collector) : source_(source), writer_(collector.writer()) {}

  Hits& hits() { return hits_; }

  /// Settles the first `count` hits, which took `tests` pair tests to find.
  void settle(std::size_t count, const Member* seekers, const Member* members, std::size_t tests);

 private:
  const Source<S>& source_;
  PairWriter writer_;
  Hits hits_;
  std::array<MemberPair, Hits::kRoom> doubtful_;
  std::array<Pair, Hits::kRoom> pairs_;
};

}  // namespace carom::hash
