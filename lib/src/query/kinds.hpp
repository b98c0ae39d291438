#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "carom/results/answers.hpp"
#include "geometry/facet.hpp"
#include "parallel/function_ref.hpp"
#include "query/flight.hpp"
#include "query/near_order.hpp"

// Each kind of query says how far a tree must look, and settles exactly what it is offered there. A shape may
// be offered more than once. Lists are written to an empty vector of the caller's, so that a batch reuses
// one.
//
// A periodic search first calls move_to_origin(), and then offers shapes as they lie from the place that it
// returns. That is how the contact rule rounds.
namespace carom::query {

/// Two images of one shape may be hit at once.
inline bool earlier(const BallHit& a, const BallHit& b) {
  const auto key = [](const BallHit& hit) {
    return std::tie(hit.time, hit.id, hit.point.x, hit.point.y, hit.point.z, hit.normal.x, hit.normal.y,
                    hit.normal.z);
  };
  return key(a) < key(b);
}

template <class Value, class Less = std::less<>>
void sort_once_each(std::vector<Value>& values, Less less = {}) {
  std::sort(values.begin(), values.end(), less);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The shapes that touch a Sphere or a Box.
template <class Solid>
class Overlap {
 public:
  Overlap(const Solid& solid, const ContactRule& rule, std::vector<Id>& found)
      : solid_(solid), rule_(rule), found_(found) {}

  /// Nothing that is farther than worst_score() from core() counts.
  Box core() const {
    if constexpr (kIsBall)
      return {solid_.center, solid_.center};
    else
      return solid_;
  }
  double worst_score() const {
    if constexpr (kIsBall)
      return solid_.radius + rule_.margin();
    else
      return 2 * rule_.margin();
  }
  bool reaches(const Box& bounds) const { return kPlainRule.touch(outer_box(solid_, rule_), bounds); }

  Vec3 move_to_origin() {
    if constexpr (kIsBall)
      return std::exchange(solid_.center, {});
    else
      return {};
  }

  template <class Shape>
  void offer(Id id, const Shape& shape) {
    if (touch(rule_, solid_, shape)) found_.push_back(id);
  }
  void finish() { sort_once_each(found_); }

 private:
  static constexpr bool kIsBall = std::same_as<Solid, Sphere>;

  Solid solid_;
  const ContactRule& rule_;
  std::vector<Id>& found_;
};

/// What the queries along a path share. Their scores are times.
class AlongPath {
 public:
  explicit AlongPath(const Sweep& sweep) : flight_(sweep) {}

  const Flight& flight() const { return flight_; }
  std::optional<double> least_score(const Box& bounds) const { return flight_.earliest(bounds); }

  Vec3 move_to_origin() {
    start_ = flight_.ball().center;
    flight_ = flight_.from({});
    return *start_;
  }

 protected:
  BallHit placed(Id id, const Hit& hit) const {
    return {id, hit.time, start_ ? *start_ + hit.point : hit.point, hit.normal};
  }

 private:
  Flight flight_;
  std::optional<Vec3> start_;
};

class AllHits : public AlongPath {
 public:
  AllHits(const Sweep& sweep, std::vector<BallHit>& found) : AlongPath(sweep), found_(found) {}

  double worst_score() const { return flight().duration(); }
  bool reaches(const Box& bounds) const { return least_score(bounds).has_value(); }

  template <class Shape>
  void offer(Id id, const Shape& shape) {
    if (const auto hit = flight().hit(shape)) found_.push_back(placed(id, *hit));
  }
  void finish() { sort_once_each(found_, earlier); }

 private:
  std::vector<BallHit>& found_;
};

/// Whether a shape can be hit.
using Accept = parallel::FunctionRef<bool(Id)>;

class FirstHit : public AlongPath {
 public:
  /// If `any_will_do`, the first that is offered ends the search.
  FirstHit(const Sweep& sweep, Accept accept, bool any_will_do)
      : AlongPath(sweep), accept_(accept), any_will_do_(any_will_do) {}

  double worst_score() const { return worst_; }

  template <class Shape>
  void offer(Id id, const Shape& shape) {
    const auto hit = flight().hit(shape);
    if (!hit || hit->time > worst_) return;
    const BallHit offered = placed(id, *hit);
    if ((first_ && hit->time == worst_ && !earlier(offered, *first_)) || !accept_(id)) return;
    first_ = offered;
    worst_ = any_will_do_ ? -HUGE_VAL : hit->time;
  }
  const std::optional<BallHit>& result() const { return first_; }

 private:
  Accept accept_;
  bool any_will_do_;
  double worst_ = flight().duration();
  std::optional<BallHit> first_;
};

inline double distance_between(Vec3 point, const Sphere& ball, DistanceTo to) {
  return length(ball.center - point) - (to == DistanceTo::surface ? ball.radius : 0);
}

inline double distance_between(Vec3 point, const Box& box, DistanceTo to) {
  const Box around{box.min - point, box.max - point};
  if (to == DistanceTo::center) return length(middle(around));
  const double outside =
      std::max({around.min.x, around.min.y, around.min.z, -around.max.x, -around.max.y, -around.max.z});
  return outside < 0 ? outside : length(nearest_point(around, {}));
}

inline double distance_between(Vec3 point, const Triangle& triangle, DistanceTo to) {
  if (to == DistanceTo::surface) return closest_point(triangle, point).distance;
  return length(center_of(moved(triangle, [&](Vec3 corner) { return corner - point; })));
}

/// Its scores are distances. It sorts offers in bunches, which is quicker than placing each.
class Nearest {
 public:
  /// `count` is at least 1.
  Nearest(Vec3 point, std::size_t count, DistanceTo to, double within, std::vector<NearBall>& found)
      : point_(point), count_(count), to_(to), worst_(within), found_(found) {}

  Vec3 point() const { return point_; }
  std::size_t count() const { return count_; }
  DistanceTo to() const { return to_; }

  /// A box that holds the point may hold a ball that has it at any depth.
  std::optional<double> least_score(const Box& bounds) const {
    const double gap = length(nearest_point(bounds, point_) - point_) * kRoundDown - ContactRule::kUnderflow;
    return gap > 0 ? gap : -HUGE_VAL;
  }
  /// It may lag behind the offers.
  double worst_score() const { return worst_; }

  Vec3 move_to_origin() { return std::exchange(point_, {}); }
  /// From now on an id may come again with another distance, and the least counts.
  void expect_images() {
    settle();
    has_images_ = true;
  }

  template <class Shape>
  void offer(Id id, const Shape& shape) {
    const double distance = distance_between(point_, shape, to_);
    if (distance > worst_) return;
    *room_for(1) = {id, distance};
    if (++size_ >= count_ + std::max(count_, kFew)) settle();
  }

  /// `id_of(item)` and `shape_of(item)` for each of some items, most of which count.
  template <class Item, class IdOf, class ShapeOf>
  void offer_all(std::span<const Item> items, const IdOf& id_of, const ShapeOf& shape_of) {
    NearBall* next = room_for(items.size());
    const auto [point, to] = std::pair(point_, to_);
    for (const Item item : items) *next++ = {id_of(item), distance_between(point, shape_of(item), to)};
    size_ += items.size();
    // A long list waits until it has grown by half, so that sorting stays cheap.
    if (size_ >= count_ && (settled_ <= kFew || 2 * size_ >= 3 * settled_)) settle();
  }

  void finish() {
    settle();
    list_ == few_.data() ? found_.assign(list_, list_ + size_) : found_.resize(size_);
  }

 private:
  /// Covers the rounding of two lengths. The part of that which grows with a radius is in the ball's box.
  static constexpr double kRoundDown = 1 - 0x1p-49;
  static constexpr std::size_t kFew = 24;

  /// The list moves to the caller's vector once it is long.
  NearBall* room_for(std::size_t more) {
    if (size_ + more > capacity_) [[unlikely]] {
      if (list_ == few_.data()) found_.assign(list_, list_ + size_);
      capacity_ = 2 * (size_ + more);
      found_.resize(capacity_);
      list_ = found_.data();
    }
    return list_ + size_;
  }

  void settle() {
    if (size_ == settled_) return;
    size_ = std::min(sort_nearest_first({list_, size_}, has_images_), count_);
    while (size_ > 0 && list_[size_ - 1].distance > worst_) --size_;
    if (size_ == count_) worst_ = list_[size_ - 1].distance;
    settled_ = size_;
  }

  Vec3 point_;
  std::size_t count_;
  DistanceTo to_;
  double worst_;
  std::vector<NearBall>& found_;
  /// Not initialized, which would take a tenth of a query's time.
  union Few {
    Few() {}  // NOLINT(modernize-use-equals-default): that would delete it.
    NearBall* data() { return balls.data(); }

    std::array<NearBall, 64> balls;
  } few_;
  NearBall* list_ = few_.data();
  std::size_t capacity_ = few_.balls.size();
  /// The first `settled_` are in order.
  std::size_t size_ = 0;
  std::size_t settled_ = 0;
  bool has_images_ = false;
};

}  // namespace carom::query
