#pragma once

#include <cstddef>
#include <optional>
#include <queue>
#include <vector>

#include "geometry/shape_math.hpp"
#include "octree/ball_tree.hpp"

// The two ways in which a query goes through a tree. Both call `query.offer(id, ball)` for every ball that
// may count, more than once for one that straddles cubes, and return how many offers they made.
namespace carom::octree {

/// A box around the parts of balls that are listed at or below `place`. It is finite along flat axes too, and
/// makes up for the half ulp by which a ball may stand out of its own box.
inline Box reach_of(const Cursor& place, const Tree& tree) {
  constexpr double kTwoUlps = 0x1p-51;
  const Box box = clip(place.bounds(), tree.extent());
  return grown(box, kTwoUlps * greatest(-box.min, box.max));
}

/// Enters each cube for which `query.reaches(box)`.
template <class Query>
std::size_t walk_all(const BallTree& balls, Query& query) {
  std::size_t offers = 0;
  std::vector<Cursor> waiting = {balls.tree().root()};
  while (!waiting.empty()) {
    const Cursor place = waiting.back();
    waiting.pop_back();
    if (place.empty() || !query.reaches(reach_of(place, balls.tree()))) continue;
    for (const Item item : place.items()) query.offer(balls.id(item), balls.sphere(item));
    offers += place.items().size();
    place.for_each_child([&](const Cursor& child) { waiting.push_back(child); });
  }
  return offers;
}

/// Enters cubes by ascending `query.least_score(box)`, which is empty for a cube out of reach, until that
/// passes `query.worst_score()`. A cube that only equals it is entered, since it may hold a lower id.
template <class Query>
std::size_t walk_best_first(const BallTree& balls, Query& query) {
  struct Waiting {
    double score;
    Cursor place;

    bool operator<(const Waiting& other) const { return score > other.score; }
  };
  std::priority_queue<Waiting> waiting;
  const auto consider = [&](const Cursor& place) {
    if (place.empty()) return;
    const std::optional<double> score = query.least_score(reach_of(place, balls.tree()));
    if (score && *score <= query.worst_score()) waiting.push({*score, place});
  };

  std::size_t offers = 0;
  consider(balls.tree().root());
  while (!waiting.empty() && waiting.top().score <= query.worst_score()) {
    const Cursor place = waiting.top().place;
    waiting.pop();
    for (const Item item : place.items()) query.offer(balls.id(item), balls.sphere(item));
    offers += place.items().size();
    place.for_each_child(consider);
  }
  return offers;
}

}  // namespace carom::octree
