#pragma once

#include <cstddef>

#include "carom/ball_view.hpp"
#include "carom/box_view.hpp"
#include "carom/pair.hpp"

namespace carom {

struct RowRange {
  Row begin = 0;
  Row end = 0;

  std::size_t size() const { return end - begin; }
};

/// Which pairs a search is to find: those of a first row with a second row and, if `within_first`, those of
/// two first rows. This covers one set, two sets, and any slice of either list by `i`.
template <class View>
struct Problem {
  View first;
  RowRange first_rows;
  View second;
  RowRange second_rows;
  bool within_first = false;

  static Problem within(const View& set) {
    const auto size = static_cast<Row>(set.size());
    return {set, {0, size}, set, {size, size}, true};
  }

  static Problem between(const View& one, const View& other) {
    return {one, {0, static_cast<Row>(one.size())}, other, {0, static_cast<Row>(other.size())}, false};
  }

  /// The part of a whole problem whose pairs have their `i` in `rows`.
  Problem slice(RowRange rows) const {
    return {first, rows, second, {within_first ? rows.end : 0, second_rows.end}, within_first};
  }
};

}  // namespace carom
