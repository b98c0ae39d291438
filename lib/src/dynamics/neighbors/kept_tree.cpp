#include "dynamics/neighbors/kept_tree.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace carom::dynamics {

std::span<const Pair> KeptTree::pairs(const BallStore& balls, const SearchOptions& options) try {
  const ContactRule rule(options);
  if (tree_.size() == 0) {
    tree_.assign(balls.view(), balls.id, rule);
    items_.resize(balls.id.size());
    std::iota(items_.begin(), items_.end(), octree::Item{0});
    slots_ = items_;
  } else {
    update(balls, rule);
  }
  pairs_ = tree_.touching(rule, options.max_pairs);
  for (Pair& pair : pairs_)
    pair = {std::min(slots_[pair.i], slots_[pair.j]), std::max(slots_[pair.i], slots_[pair.j])};
  std::ranges::sort(pairs_, {}, &Pair::i);
  return pairs_;
} catch (const std::bad_alloc&) {
  *this = {};
  throw;
}

void KeptTree::update(const BallStore& balls, const ContactRule& rule) {
  std::vector<octree::Item> items(balls.id.size());
  for (Slot slot = 0; slot < balls.id.size(); ++slot) {
    const Id id = balls.id[slot];
    const Sphere& ball = balls.sphere[slot];
    const bool same_slot = slot < items_.size() && tree_.id(items_[slot]) == id;
    const std::optional<octree::Item> known = same_slot ? items_[slot] : tree_.find(id);
    if (known) tree_.move(*known, ball, rule);
    items[slot] = known ? *known : tree_.insert(id, ball, rule);
  }

  constexpr Slot kGone = std::numeric_limits<Slot>::max();
  slots_.assign(tree_.item_end(), kGone);
  for (Slot slot = 0; slot < balls.id.size(); ++slot) slots_[items[slot]] = slot;
  for (const octree::Item item : items_) {
    if (slots_[item] == kGone) tree_.remove(item);
  }
  items_ = std::move(items);
}

}  // namespace carom::dynamics
