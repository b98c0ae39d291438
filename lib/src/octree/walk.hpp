#pragma once

#include <cstddef>
#include <optional>
#include <queue>
#include <vector>

#include "geometry/shape_math.hpp"
#include "octree/ball_tree.hpp"

// The two ways in which a query goes through `set.tree()`. Both call `offer(set, item, query)` for every item
// that may count, more than once for one that straddles cubes, and return how many offers they made.
namespace carom::octree {

template <class Query>
void offer(const BallTree& balls, Item item, Query& query) {
  query.offer(balls.id(item), balls.sphere(item));
}

/// A box around the parts of balls that are listed at or below `place`. It is finite along flat axes too, and
/// makes up for the half ulp by which a ball may stand out of its own box.
inline Box reach_of(const Cursor& place, const Tree& tree) {
  constexpr double kTwoUlps = 0x1p-51;
  const Box box = clip(place.bounds(), tree.extent());
  return grown(box, kTwoUlps * greatest(-box.min, box.max));
}

/// Enters each cube for which `query.reaches(box)`.
template <class Set, class Query>
std::size_t walk_all(const Set& set, Query& query) {
  std::size_t offers = 0;
  std::vector<Cursor> waiting = {set.tree().root()};
  while (!waiting.empty()) {
    const Cursor place = waiting.back();
    waiting.pop_back();
    if (place.empty() || !query.reaches(reach_of(place, set.tree()))) continue;
    for (const Item item : place.items()) offer(set, item, query);
    offers += place.items().size();
    place.for_each_child([&](const Cursor& child) { waiting.push_back(child); });
  }
  return offers;
}

/// Enters cubes by ascending `query.least_score(box)`, which is empty for a cube out of reach, until that
/// passes `query.worst_score()`. A cube that only equals it is entered, since it may hold a lower id.
template <class Set, class Query>
std::size_t walk_best_first(const Set& set, Query& query) {
  struct Waiting {
    double score;
    Cursor place;

    bool operator<(const Waiting& other) const { return score > other.score; }
  };
  std::priority_queue<Waiting> waiting;
  const auto consider = [&](const Cursor& place) {
    if (place.empty()) return;
    const std::optional<double> score = query.least_score(reach_of(place, set.tree()));
    if (score && *score <= query.worst_score()) waiting.push({*score, place});
  };

  std::size_t offers = 0;
  consider(set.tree().root());
  while (!waiting.empty() && waiting.top().score <= query.worst_score()) {
    const Cursor place = waiting.top().place;
    waiting.pop();
    for (const Item item : place.items()) offer(set, item, query);
    offers += place.items().size();
    place.for_each_child(consider);
  }
  return offers;
}

}  // namespace carom::octree
