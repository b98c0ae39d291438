// Lists of pairs, worked out plainly, to compare searches with.
#pragma once

#include <vector>

#include "carom/box.hpp"
#include "carom/neighbor_list.hpp"
#include "scatter.hpp"

namespace carom::test {

inline std::vector<Pair> overlaps_by_definition(const std::vector<Box>& boxes, const SearchOptions& options) {
  const auto bridged = [&](double gap) {
    return options.strict ? gap < options.margin : gap <= options.margin;
  };
  std::vector<Pair> pairs;
  for (Row i = 0; i < boxes.size(); ++i) {
    for (Row j = i + 1; j < boxes.size(); ++j) {
      const auto meet = [&](std::size_t axis) {
        return bridged(boxes[j].min[axis] - boxes[i].max[axis]) &&
               bridged(boxes[i].min[axis] - boxes[j].max[axis]);
      };
      if (meet(0) && meet(1) && meet(2)) pairs.push_back({i, j});
    }
  }
  return pairs;
}

inline BallView rows_of(const Balls& balls, std::size_t begin, std::size_t end) {
  const auto part = [=](const std::vector<double>& column) {
    return Column(column.data() + begin, end - begin);
  };
  return {part(balls.x), part(balls.y), part(balls.z), part(balls.radius)};
}

/// Those of one set's pairs that join a row before `split` with a row from it on.
inline std::vector<Pair> pairs_across(const std::vector<Pair>& pairs, Row split) {
  std::vector<Pair> across;
  for (const auto [i, j] : pairs) {
    if (i < split && j >= split) across.push_back({i, j - split});
  }
  return across;
}

inline std::vector<Pair> both_ways(const std::vector<Pair>& pairs) {
  std::vector<Pair> both = pairs;
  for (const auto [i, j] : pairs) both.push_back({j, i});
  std::ranges::sort(both);
  return both;
}

inline std::vector<Pair> listed(const NeighborList& list) {
  std::vector<Pair> pairs;
  for (Row i = 0; i < list.size(); ++i) {
    for (const Row j : list.neighbors(i)) pairs.push_back({i, j});
  }
  return pairs;
}

}  // namespace carom::test
