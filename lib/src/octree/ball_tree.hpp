#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "carom/balls.hpp"
#include "carom/shapes.hpp"
#include "geometry/shape_math.hpp"
#include "octree/tree.hpp"

namespace carom::octree {

/// A tree of balls that are named by ids. It trusts its caller, as Tree does.
class BallTree {
 public:
  explicit BallTree(const OctreeOptions& options = {}) : tree_(options) {}

  /// Starts anew, with row k as item k. No ids stand for the rows. Throws Error if an id repeats.
  void assign(const BallView& balls, std::span<const Id> ids, const ContactRule& rule);
  Item insert(Id id, const Sphere& ball, const ContactRule& rule);
  void move(Item item, const Sphere& ball, const ContactRule& rule);
  void remove(Item item);

  /// The pairs of items that touch, in no order. Throws Error if there are more than `most_pairs`.
  std::vector<Pair> touching(const ContactRule& rule, std::uint64_t most_pairs) const;

  std::size_t size() const { return items_.size(); }
  /// One more than the highest item that has been in use.
  std::size_t item_end() const { return ids_.size(); }
  std::optional<Item> find(Id id) const;
  Id id(Item item) const { return ids_[item]; }
  const Sphere& sphere(Item item) const { return spheres_[item]; }
  const Tree& tree() const { return tree_; }

 private:
  Tree tree_;
  std::vector<Sphere> spheres_;
  std::vector<Id> ids_;
  std::vector<Item> unused_;
  std::unordered_map<Id, Item> items_;
};

}  // namespace carom::octree
