#pragma once

#include <cstddef>
#include <string>

#include "carom/error.hpp"
#include "carom/groups.hpp"
#include "carom/pair.hpp"

namespace carom {

inline void check_groups(const Groups& groups, std::size_t rows) {
  for (const auto column : {groups.group, groups.mask}) {
    if (column.empty() || column.size() == rows) continue;
    throw Error("a column of groups or masks has " + std::to_string(column.size()) +
                " rows, and the view has " + std::to_string(rows));
  }
}

/// Decides which pairs the groups allow, for `i` in one view and `j` in the same or another.
struct GroupFilter {
  Groups first;
  Groups second;

  bool allows_all() const {
    return first.group.empty() && first.mask.empty() && second.group.empty() && second.mask.empty();
  }

  bool allows(Pair pair) const {
    const auto bits = [](std::span<const std::uint32_t> column, Row row) {
      return column.empty() ? ~0U : column[row];
    };
    return (bits(first.group, pair.i) & bits(second.mask, pair.j)) != 0 &&
           (bits(second.group, pair.j) & bits(first.mask, pair.i)) != 0;
  }
};

}  // namespace carom
