#include "bodies/body_set.hpp"

#include <string>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::bodies {
namespace {

/// Small leaves: only rays use this tree, and they pay for every hull in each leaf that they cross.
constexpr OctreeOptions kHullTree{.split_above = 16, .merge_below = 6};

template <class Action>
auto naming_body(Id id, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error("body " + std::to_string(id) + ": " + error.what());
  }
}

}  // namespace

BodySet::BodySet(double margin) : margin_(margin), tree_(kHullTree) {}

void BodySet::insert(Id id, std::vector<Part> parts, const Pose& pose) {
  Placement placement = naming_body(id, [&] {
    if (contains(id)) throw Error("this id is already in use");
    if (bodies_.size() == kMostRows) throw Error("there are already 2^32 - 1 bodies, which is the limit");
    check_parts(parts);
    return Placement::of(parts, pose, margin_);
  });
  const auto row = static_cast<Row>(bodies_.size());
  // All that can run out of memory comes first.
  tree_.make_room(row);
  if (row == bodies_.capacity()) bodies_.reserve(2 * bodies_.size() + 1);
  hulls_.reserve(bodies_.capacity());
  rows_.emplace(id, row);
  hulls_.push_back(placement.hull);
  bodies_.push_back({id, std::move(parts), std::move(placement)});
  tree_.insert(row, hulls_[row]);
}

void BodySet::move(Id id, const Pose& pose) {
  const Row row = row_of(id);
  tree_.make_room(row);
  Body& body = bodies_[row];
  body.placement = naming_body(id, [&] { return Placement::of(body.parts, pose, margin_); });
  update_hull(row);
}

void BodySet::remove(Id id) {
  const Row row = row_of(id);
  const auto last = static_cast<Row>(bodies_.size() - 1);
  tree_.make_room(last);
  if (row != last) {
    bodies_[row] = std::move(bodies_[last]);
    rows_[bodies_[row].id] = row;
    update_hull(row);
  }
  tree_.remove(last);
  rows_.erase(id);
  bodies_.pop_back();
  hulls_.pop_back();
}

Row BodySet::row_of(Id id) const {
  const auto found = rows_.find(id);
  if (found == rows_.end()) throw Error("there is no body " + std::to_string(id));
  return found->second;
}

void BodySet::update_hull(Row row) {
  hulls_[row] = bodies_[row].placement.hull;
  tree_.move(row, hulls_[row]);
}

}  // namespace carom::bodies
