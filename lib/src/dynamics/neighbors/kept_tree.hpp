#pragma once

#include <span>
#include <vector>

#include "dynamics/state/ball_store.hpp"
#include "octree/ball_tree.hpp"

namespace carom::dynamics {

/// A world's octree, which is built once and then follows the balls. It knows them by id, so it outlasts
/// additions, removals and any change of slots.
class KeptTree {
 public:
  /// The pairs of slots that touch, with i < j, ascending by i. Valid until the next call. Throws Error if
  /// there are too many.
  std::span<const Pair> pairs(const BallStore& balls, const SearchOptions& options);

 private:
  void update(const BallStore& balls, const ContactRule& rule);

  octree::BallTree tree_;
  std::vector<octree::Item> items_;  ///< By slot, as of the last update.
  std::vector<Slot> slots_;          ///< By item.
  std::vector<Pair> pairs_;
};

}  // namespace carom::dynamics
