#include "octree/ball_tree.hpp"

#include <string>

#include "carom/error.hpp"
#include "octree/pair_walk.hpp"

namespace carom::octree {

void BallTree::assign(const BallView& balls, std::span<const Id> ids, const ContactRule& rule) {
  spheres_.resize(balls.size());
  ids_.resize(balls.size());
  unused_.clear();
  items_.clear();
  items_.reserve(balls.size());
  std::vector<Box> boxes(balls.size());
  for (Item row = 0; row < balls.size(); ++row) {
    spheres_[row] = {balls.center(row), balls.radius()[row]};
    boxes[row] = outer_box(spheres_[row], rule);
    ids_[row] = ids.empty() ? row : ids[row];
    if (const auto [first, fresh] = items_.emplace(ids_[row], row); !fresh) {
      throw Error("rows " + std::to_string(first->second) + " and " + std::to_string(row) + " both have id " +
                  std::to_string(ids_[row]));
    }
  }
  tree_.assign(std::move(boxes));
}

Item BallTree::insert(Id id, const Sphere& ball, const ContactRule& rule) {
  if (unused_.empty()) {
    spheres_.resize(ids_.size() + 1);
    ids_.emplace_back();
    unused_.push_back(static_cast<Item>(ids_.size() - 1));
  }
  const Item item = unused_.back();
  tree_.make_room(item);
  items_.emplace(id, item);
  unused_.pop_back();
  ids_[item] = id;
  spheres_[item] = ball;
  tree_.insert(item, outer_box(ball, rule));
  return item;
}

void BallTree::move(Item item, const Sphere& ball, const ContactRule& rule) {
  tree_.make_room(item);
  spheres_[item] = ball;
  tree_.move(item, outer_box(ball, rule));
}

void BallTree::remove(Item item) {
  tree_.make_room(item);
  unused_.push_back(item);
  items_.erase(ids_[item]);
  tree_.remove(item);
}

std::vector<Pair> BallTree::touching(const ContactRule& rule, std::uint64_t most_pairs) const {
  return list_pairs(tree_, size(), most_pairs,
                    [&](Pair pair) { return touch(rule, spheres_[pair.i], spheres_[pair.j]); });
}

std::optional<Item> BallTree::find(Id id) const {
  const auto found = items_.find(id);
  return found == items_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace carom::octree
