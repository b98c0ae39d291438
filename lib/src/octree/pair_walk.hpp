#pragma once

#include <limits>

#include "octree/pair_tester.hpp"

namespace carom::octree {

/// Which pairs are wanted: a first item with a second one and, if `within_first`, with another first one.
struct Sides {
  /// Items below this are first ones.
  Item first_end = std::numeric_limits<Item>::max();
  bool within_first = true;
};

/// Hands `sink` each pair of items whose boxes meet, once, in no order.
void walk_pairs(const Tree& tree, Sides sides, PairSink sink);

/// The pairs of items whose boxes meet and that `accept` takes, with i < j, in no order. Throws Error if
/// there are more than `most_pairs`, before it has allocated a list that is out of proportion to `items`.
std::vector<Pair> list_pairs(const Tree& tree, std::size_t items, std::uint64_t most_pairs,
                             parallel::FunctionRef<bool(Pair)> accept);

}  // namespace carom::octree
