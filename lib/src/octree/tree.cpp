#include "octree/tree.hpp"

#include <new>
#include <numeric>
#include <utility>

namespace carom::octree {
namespace {

std::size_t count_of(const Node& node) { return node.split ? node.split->count : node.items.size(); }
int height_of(const Node& node) { return node.split ? node.split->height : 0; }
void note_child(Split& split, unsigned k) {
  split.height = std::max(split.height, 1 + height_of(split.children[k]));
}

void list(Node& node, Item item) { node.items.insert(std::ranges::lower_bound(node.items, item), item); }

void unlist(Node& node, Item item) {
  node.items.erase(std::ranges::lower_bound(node.items, item));
  if (node.items.capacity() > 4 * node.items.size() + 16) node.items.shrink_to_fit();
}

void gather(const Node& node, std::vector<Item>& items) {
  items.insert(items.end(), node.items.begin(), node.items.end());
  if (!node.split) return;
  for (const Node& child : node.split->children) gather(child, items);
}

/// Makes a leaf of a node and all below it.
void merge(Node& node) {
  std::vector<Item> items;
  gather(node, items);
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  node = {std::move(items), nullptr};
}

}  // namespace

void Tree::assign(std::vector<Box> boxes) {
  boxes_ = std::move(boxes);
  clearances_.assign(boxes_.size(), 0);
  shared_ = std::accumulate(boxes_.begin(), boxes_.end(), kEverywhere, clip);
  extent_ = std::accumulate(boxes_.begin(), boxes_.end(), kNowhere, joined);
  root_ = {std::vector<Item>(boxes_.size()), nullptr};
  std::iota(root_.items.begin(), root_.items.end(), Item{0});
  split_if_it_pays(root_, {});
}

// A change that runs out of memory leaves the nodes half done. One leaf of all items is right, if slow, and
// the next change splits it again.
template <class Change>
void Tree::change_or_flatten(const Change& change) {
  try {
    change();
  } catch (const std::bad_alloc&) {
    root_ = {std::exchange(reserve_, {}), nullptr};
    for (Item item = 0; item < boxes_.size(); ++item) {
      clearances_[item] = 0;
      if (boxes_[item] != kNowhere) root_.items.push_back(item);
    }
  }
}

void Tree::make_room(Item item) {
  if (item < boxes_.size() && boxes_.size() <= reserve_.capacity()) return;
  const std::size_t size = std::max(boxes_.size(), std::size_t{item} + 1);
  if (reserve_.capacity() < size) reserve_.reserve(2 * size);
  clearances_.resize(size);
  boxes_.resize(size, kNowhere);
}

void Tree::insert(Item item, const Box& box) {
  boxes_[item] = box;
  change_or_flatten([&] {
    if (adds_an_axis(box)) merge(root_);
    add(root_, {}, item);
  });
}

void Tree::move(Item item, const Box& box) {
  const Box from = std::exchange(boxes_[item], box);
  if (adds_an_axis(box)) {
    return change_or_flatten([&] {
      merge(root_);
      clearances_[item] = 0;
      shift(root_, {}, item, from);
    });
  }
  const double travel =
      std::max(largest_component(box.min - from.min), largest_component(box.max - from.max));
  double& clearance = clearances_[item];
  clearance = clearance / ContactRule::kRounding - travel * ContactRule::kRounding;
  if (clearance > 0 && root_.split) return;
  clearance = root_.split ? kFar : 0;
  change_or_flatten([&] { shift(root_, {}, item, from); });
}

void Tree::remove(Item item) {
  change_or_flatten([&] { take(root_, {}, item, std::exchange(boxes_[item], kNowhere)); });
  if (count_of(root_) > 0) return;
  shared_ = kEverywhere;
  extent_ = kNowhere;
}

bool Tree::adds_an_axis(const Box& box) {
  const unsigned before = axes();
  shared_ = clip(shared_, box);
  extent_ = joined(extent_, box);
  return axes() != before;
}

void Tree::add(Node& node, const Place& place, Item item) {
  clearances_[item] = 0;
  const Box piece = clip(boxes_[item], place.region);
  if (node.split && !holds(node.split->cube.bounds(), piece)) grow(node, place, piece);
  if (node.split) {
    ++node.split->count;
    add_below(node, place, item, piece);
  } else {
    list(node, item);
    note_change(node, place);
  }
}

void Tree::add_below(Node& node, const Place& place, Item item, const Box& piece) {
  Split& split = *node.split;
  if (split.cube.keeps(piece)) return list(node, item);
  for_each_bit(split.cube.octants(piece), [&](unsigned k) {
    add(split.children[k], place.child(split.cube, k), item);
    note_child(split, k);
  });
}

void Tree::take(Node& node, const Place& place, Item item, const Box& box) {
  if (!node.split) {
    if (node.patience > 0) --node.patience;
    return unlist(node, item);
  }
  Split& split = *node.split;
  const Box piece = clip(box, place.region);
  if (split.cube.keeps(piece)) {
    unlist(node, item);
  } else {
    for_each_bit(split.cube.octants(piece),
                 [&](unsigned k) { take(split.children[k], place.child(split.cube, k), item, box); });
  }
  --split.count;
  shrink(node);
}

/// Follows an item that was in `from` and is still in this node's region. Most moves change no list.
void Tree::shift(Node& node, const Place& place, Item item, const Box& from) {
  if (!node.split) {
    if (node.patience > 0) clearances_[item] = 0;  // An overfull leaf must hear of each move.
    return note_change(node, place);
  }
  Split& split = *node.split;
  const Cube& cube = split.cube;
  const Box was = clip(from, place.region);
  const Box is = clip(boxes_[item], place.region);
  if (!holds(cube.bounds(), is) || cube.keeps(was) != cube.keeps(is)) {
    take(node, place, item, from);
    return add(node, place, item);
  }
  clearances_[item] = std::min(clearances_[item], cube.clearance(boxes_[item], is));
  if (cube.keeps(is)) return;
  const unsigned left = cube.octants(was);
  const unsigned entered = cube.octants(is);
  for_each_bit(left & ~entered,
               [&](unsigned k) { take(split.children[k], place.child(cube, k), item, from); });
  for_each_bit(entered, [&](unsigned k) {
    Node& child = split.children[k];
    (left >> k & 1U) != 0 ? shift(child, place.child(cube, k), item, from)
                          : add(child, place.child(cube, k), item);
    note_child(split, k);
  });
  if (left != entered) shrink(node);
}

/// Makes room for a piece outside a node's cube, by putting a larger cube above it.
void Tree::grow(Node& node, const Place& place, const Box& piece) {
  const Cube& old_cube = node.split->cube;
  const Cube cube = Cube::around(joined(old_cube.bounds(), piece), axes());
  if (old_cube.centered_on_origin()) return enlarge_root(cube);
  if (place.depth + height_of(node) >= options_.max_depth) return merge(node);
  auto above = std::make_unique<Split>(Split{cube, count_of(node), height_of(node) + 1, {}});
  const auto k = std::countr_zero(cube.octants(old_cube.bounds()));
  above->children[k] = std::move(node);
  node = {{}, std::move(above)};
}

/// A root on the origin keeps its center and its children, and some of its wide items now fit an octant.
void Tree::enlarge_root(const Cube& cube) {
  root_.split->cube = cube;
  for (const Item item : std::exchange(root_.items, {})) {
    clearances_[item] = 0;
    add_below(root_, {}, item, boxes_[item]);
  }
}

/// Merges children that hold too few, and drops a cube that only leads to one other.
void Tree::shrink(Node& node) const {
  Split& split = *node.split;
  if (std::cmp_less(split.count, options_.merge_below)) return merge(node);
  const auto occupied = [](const Node& child) { return child.split || !child.items.empty(); };
  if (!node.items.empty() || std::ranges::count_if(split.children, occupied) != 1) return;
  node = std::exchange(*std::ranges::find_if(split.children, occupied), {});
}

void Tree::note_change(Node& leaf, const Place& place) {
  if (leaf.patience > 0) {
    --leaf.patience;
  } else {
    split_if_it_pays(leaf, place);
  }
}

void Tree::split_if_it_pays(Node& leaf, const Place& place) {
  if (std::cmp_less_equal(leaf.items.size(), options_.split_above) || place.depth >= options_.max_depth)
    return;
  Box extent = kNowhere;
  for (const Item item : leaf.items) extent = joined(extent, boxes_[item]);
  const Cube cube = Cube::around(clip(extent, place.region), axes());
  if (!pays(leaf.items, place.region, cube)) {
    leaf.patience = leaf.items.size() / 2;  // So that failed tries cost a constant for each change.
    return;
  }

  leaf.split = std::make_unique<Split>(Split{cube, leaf.items.size(), 1, {}});
  Split& split = *leaf.split;
  for (const Item item : std::exchange(leaf.items, {})) {
    clearances_[item] = 0;
    const Box piece = clip(boxes_[item], place.region);
    if (cube.keeps(piece)) {
      leaf.items.push_back(item);
    } else {
      for_each_bit(cube.octants(piece), [&](unsigned k) { split.children[k].items.push_back(item); });
    }
  }
  for_each_bit(cube.octants(cube.bounds()), [&](unsigned k) {
    split_if_it_pays(split.children[k], place.child(cube, k));
    note_child(split, k);
  });
}

/// A split pays if enough items fit the octants, unless they all share a point and so can never be parted.
bool Tree::pays(std::span<const Item> items, const Box& region, const Cube& cube) const {
  std::size_t fitting = 0;
  Box shared = region;
  for (const Item item : items) {
    if (cube.keeps(clip(boxes_[item], region))) continue;
    shared = clip(shared, boxes_[item]);
    ++fitting;
    if (std::cmp_greater(2 * fitting, options_.split_above) && !meet(shared, shared)) return true;
  }
  return false;
}

}  // namespace carom::octree
