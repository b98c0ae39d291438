#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "carom/octree.hpp"
#include "octree/cube.hpp"

namespace carom::octree {

/// A box's name in a tree: a small number that the tree's owner chooses.
using Item = std::uint32_t;

struct Split;

/// A region of space, and the items that reach into it. An item's *piece* is its box clipped to the region.
struct Node {
  /// Ascending. In a leaf, all of them. Otherwise those whose pieces are too wide for an octant: since these
  /// go no deeper, an item is cut about once along each axis, and memory stays linear.
  std::vector<Item> items;
  /// Null in a leaf.
  std::unique_ptr<Split> split;
  /// The changes that an overfull leaf lets pass before it tries again to split.
  std::size_t patience = 0;
};

struct Split {
  /// Holds every piece, and may be far smaller than the region: empty space costs no depth.
  Cube cube;
  /// How many different items are in the node or below it.
  std::size_t count = 0;
  /// No leaf is more levels below the node than this.
  int height = 1;
  std::array<Node, 8> children;
};

/// A read-only place in a tree, valid until the tree changes. Every point of an item's box lies in the bounds
/// of a cursor that lists the item, and in those of all above it. Inner nodes list items too.
class Cursor {
 public:
  Cursor(const Node& node, const Box& region) : node_(&node), region_(region) {}

  /// Reaches to kFar where the tree has no need of a face: along flat axes, and around a root that is a leaf.
  Box bounds() const { return with_upper_faces(node_->split ? node_->split->cube.bounds() : region_); }
  std::span<const Item> items() const { return node_->items; }
  bool leaf() const { return !node_->split; }
  bool empty() const { return leaf() && items().empty(); }

  /// Calls `visit(Cursor)` for each child, also the empty ones.
  template <class Visit>
  void for_each_child(const Visit& visit) const {
    if (leaf()) return;
    const Cube& cube = node_->split->cube;
    for_each_bit(cube.octants(cube.bounds()),
                 [&](unsigned k) { visit(Cursor(node_->split->children[k], cube.octant(k))); });
  }

  /// Calls `visit(Item)` for the items of the nodes whose bounds pass `enter(Box)`, some more than once.
  template <class Enter, class Visit>
  void search(const Enter& enter, const Visit& visit) const {
    if (empty() || !enter(bounds())) return;
    for (const Item item : items()) visit(item);
    for_each_child([&](const Cursor& child) { child.search(enter, visit); });
  }

 private:
  const Node* node_;
  Box region_;
};

/// An octree of bounding boxes. It trusts its caller: boxes are valid, and items are present or absent.
class Tree {
 public:
  explicit Tree(const OctreeOptions& options = {}) : options_(options) {}

  /// Starts anew, from the top down, with item k in `boxes[k]`.
  void assign(std::vector<Box> boxes);
  /// Call before each change of `item`, which then takes effect even if memory runs out.
  void make_room(Item item);
  void insert(Item item, const Box& box);
  void move(Item item, const Box& box);
  void remove(Item item);

  Cursor root() const { return {root_, kEverywhere}; }
  const Node& root_node() const { return root_; }
  const Box& box(Item item) const { return boxes_[item]; }
  /// Holds every box that the tree has had since it was last empty.
  const Box& extent() const { return extent_; }

  /// The axes that cubes are split along: those on which the boxes have not all shared a coordinate.
  unsigned axes() const { return ~axes_in_order(shared_.min, shared_.max) & kAllAxes; }

 private:
  /// Where a node is.
  struct Place {
    Box region = kEverywhere;
    int depth = 0;

    Place child(const Cube& cube, unsigned k) const { return {cube.octant(k), depth + 1}; }
  };

  template <class Change>
  void change_or_flatten(const Change& change);
  void add(Node& node, const Place& place, Item item);
  void take(Node& node, const Place& place, Item item, const Box& box);
  void shift(Node& node, const Place& place, Item item, const Box& from);
  void grow(Node& node, const Place& place, const Box& piece);
  void enlarge_root(const Cube& cube);
  void add_below(Node& node, const Place& place, Item item, const Box& piece);
  void note_change(Node& leaf, const Place& place);
  void split_if_it_pays(Node& leaf, const Place& place);
  bool pays(std::span<const Item> items, const Box& region, const Cube& cube) const;
  void shrink(Node& node) const;
  bool adds_an_axis(const Box& box);

  OctreeOptions options_;
  /// By item. An absent one is nowhere.
  std::vector<Box> boxes_;
  /// Empty, with room for every item.
  std::vector<Item> reserve_;
  /// By item: faces that move less than this change no list, so such a move need not visit the tree.
  std::vector<double> clearances_;
  /// What all boxes have had in common since the tree was last empty.
  Box shared_ = kEverywhere;
  Box extent_ = kNowhere;
  Node root_;
};

}  // namespace carom::octree
