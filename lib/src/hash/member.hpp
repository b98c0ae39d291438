#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "carom/pair.hpp"
#include "geometry/problem.hpp"

namespace carom::hash {

/// Copies of one ball stand in several places, so two balls may meet more than once. Two members that share
/// an exclusive flag are not reported, which leaves exactly one meeting for each wanted pair.
using Flags = std::uint32_t;

/// Shifted by the axis: its box starts before this tile. The one tile in which two balls share none of the
/// three holds the corner where the overlap of their boxes starts.
inline constexpr Flags kHalo = 1;
/// Shifted by the axis: it has been moved back by one period. A halo copy of the whole periodic cell.
inline constexpr Flags kImage = 1 << 3;
inline constexpr Flags kFirstSet = 1 << 6;
inline constexpr Flags kSecondSet = 1 << 7;
/// It has no size, and the rule is strict.
inline constexpr Flags kPoint = 1 << 8;
/// Its size has been padded by more than float rounding, so only the exact rule can accept its pairs.
inline constexpr Flags kBlurred = 1 << 9;
/// It is too large for these tiles or reaches outside them, and meets its like in a later round. A tile that
/// is searched again takes a higher bit, since its visitors must still meet those that came to it as
/// visitors.
inline constexpr Flags kVisitor = 1 << 10;
inline constexpr Flags kAnyVisitor = (Flags{1} << 31) - kVisitor;
inline constexpr Flags kExclusive = kAnyVisitor | (kBlurred - 1);

/// A ball or box as one search sees it.
struct Member {
  Row row;
  Flags flags;
};

/// Whether `a` is the `i` of their pair: the first set comes before the second, and else the lower row first.
inline bool comes_first(Member a, Member b) {
  const auto rank = [](Member m) { return std::uint64_t{m.flags & kSecondSet} << 32 | m.row; };
  return rank(a) < rank(b);
}

/// The members of one round: at first whole ranges of rows, which take no memory, and later a list.
class Members {
 public:
  Members(std::span<const Member> list) : list_(list), size_(list.size()) {}

  template <class View>
  explicit Members(const Problem<View>& problem)
      : first_(problem.first_rows),
        second_(problem.second_rows),
        first_flags_(problem.within_first ? 0 : kFirstSet),
        size_(first_.size() + second_.size()) {}

  std::size_t size() const { return size_; }
  /// For plain rows: how many are of the first set, and whether those pair with each other.
  std::size_t first_size() const { return first_.size(); }
  bool pair_within_first() const { return first_flags_ == 0; }

  /// Whether these are plain rows, which have no periodic images among them yet.
  bool are_rows() const { return list_.empty(); }

  /// Whether members [begin, end) are consecutive rows with equal flags.
  bool are_consecutive(std::size_t begin, std::size_t end) const {
    return are_rows() && (end <= first_.size() || begin >= first_.size());
  }

  /// For members that are not plain rows.
  std::span<const Member> list() const { return list_; }

  Member operator[](std::size_t k) const {
    if (!are_rows()) return list_[k];
    if (k < first_.size()) return {static_cast<Row>(first_.begin + k), first_flags_};
    return {static_cast<Row>(second_.begin + (k - first_.size())), kSecondSet};
  }

 private:
  std::span<const Member> list_;
  RowRange first_;
  RowRange second_;
  Flags first_flags_ = 0;
  std::size_t size_;
};

}  // namespace carom::hash
