#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "carom/octree.hpp"
#include "geometry/flight.hpp"
#include "octree/ball_tree.hpp"

// Each kind of query says which cubes a walk must enter, and keeps what it is offered there.
namespace carom::octree {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

inline Box outer_box(const Box& box, const ContactRule& rule) { return grown(box, rule.outer_radius(0)); }

inline BallHit hit_on(Id id, const Hit& hit) { return {id, hit.time, hit.point, hit.normal}; }
inline bool earlier(const BallHit& a, const BallHit& b) {
  return std::tie(a.time, a.id) < std::tie(b.time, b.id);
}

template <class Value, class Less = std::less<>>
std::vector<Value> in_order_once_each(std::vector<Value> values, Less less = {}) {
  std::sort(values.begin(), values.end(), less);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// The balls that touch a Sphere or a Box.
template <class Solid>
class OverlapQuery {
 public:
  OverlapQuery(const Solid& solid, const ContactRule& rule)
      : solid_(solid), box_(outer_box(solid, rule)), rule_(rule) {}

  bool reaches(const Box& bounds) const { return meet(box_, bounds); }
  void offer(Id id, const Sphere& ball) {
    if (touch(rule_, solid_, ball)) found_.push_back(id);
  }
  std::vector<Id> result() && { return in_order_once_each(std::move(found_)); }

 private:
  Solid solid_;
  Box box_;
  ContactRule rule_;
  std::vector<Id> found_;
};

class AllHitsQuery {
 public:
  explicit AllHitsQuery(const Flight& flight) : flight_(flight) {}

  bool reaches(const Box& bounds) const { return flight_.earliest(bounds).has_value(); }
  void offer(Id id, const Sphere& ball) {
    if (const auto hit = flight_.hit(ball)) found_.push_back(hit_on(id, *hit));
  }
  std::vector<BallHit> result() && { return in_order_once_each(std::move(found_), earlier); }

 private:
  Flight flight_;
  std::vector<BallHit> found_;
};

/// Its scores are times. `accept(id)` says whether a ball can be hit.
template <class Accept>
class FirstHitQuery {
 public:
  FirstHitQuery(const Flight& flight, Accept accept) : flight_(flight), accept_(std::move(accept)) {}

  std::optional<double> least_score(const Box& bounds) const { return flight_.earliest(bounds); }
  double worst_score() const { return first_ ? first_->time : kUnbounded; }
  void offer(Id id, const Sphere& ball) {
    const auto hit = flight_.hit(ball);
    if (hit && (!first_ || earlier(hit_on(id, *hit), *first_)) && accept_(id)) first_ = hit_on(id, *hit);
  }
  std::optional<BallHit> result() const { return first_; }

 private:
  Flight flight_;
  Accept accept_;
  std::optional<BallHit> first_;
};

/// Its scores are distances. `count` is at least 1.
class NearestQuery {
 public:
  NearestQuery(Vec3 point, std::size_t count, DistanceTo measure)
      : point_(point), count_(count), measure_(measure) {}

  /// A cube that holds the point may list a ball that has it at any depth.
  std::optional<double> least_score(const Box& bounds) const {
    const double gap = length(nearest_point(bounds, point_) - point_) * kRoundDown - ContactRule::kUnderflow;
    return gap > 0 ? gap : -kUnbounded;
  }

  double worst_score() const { return worst_; }

  void offer(Id id, const Sphere& ball) {
    const double distance =
        length(ball.center - point_) - (measure_ == DistanceTo::surface ? ball.radius : 0);
    if (distance > worst_) return;
    best_.emplace(distance, id);
    if (best_.size() > count_) best_.erase(std::prev(best_.end()));
    if (best_.size() == count_) worst_ = best_.rbegin()->first;
  }

  std::vector<NearBall> result() const {
    std::vector<NearBall> found;
    found.reserve(best_.size());
    for (const auto& [distance, id] : best_) found.push_back({id, distance});
    return found;
  }

 private:
  /// Covers the rounding of two lengths. The part of that which grows with a radius is in the ball's box.
  static constexpr double kRoundDown = 1 - 0x1p-49;

  Vec3 point_;
  std::size_t count_;
  DistanceTo measure_;
  double worst_ = kUnbounded;
  std::set<std::pair<double, Id>> best_;  ///< A set, so that a ball offered twice counts once.
};

}  // namespace carom::octree
