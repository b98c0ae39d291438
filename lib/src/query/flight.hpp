#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "carom/ray.hpp"
#include "geometry/separation.hpp"
#include "geometry/shape_math.hpp"

namespace carom {

inline Sweep as_sweep(const Ray& ray) {
  return {{ray.origin, 0}, ray.direction, ray.duration, ray.skip_leaving};
}
inline Sweep as_sweep(const Sweep& sweep) { return sweep; }

/// A ray or a moving ball, made ready to be tested against many solids: the one definition of a hit.
///
/// All work is relative to the start, so an answer is right for a solid that is off by a few ulps of its
/// distance from there. No two squares of that distance are subtracted, which would lose half the digits.
class Flight {
 public:
  explicit Flight(const Ray& ray) : Flight(as_sweep(ray)) {}
  explicit Flight(const Sweep& sweep)
      : ball_(sweep.ball),
        // Adding zero turns -0 into 0.
        duration_(std::min(sweep.duration + 0.0, std::numeric_limits<double>::max())),
        pace_(sweep.velocity == Vec3{} ? 1 : power_of_two_in(largest_component(sweep.velocity))),
        step_(sweep.velocity / pace_),
        main_axis_(longest_axis(sizes_of(step_))),
        skips_leaving_(sweep.skip_leaving) {}

  /// Solids are convex, so a path that does not enter one at its first touch never does.
  template <class Solid>
  std::optional<Hit> hit(const Solid& target) const {
    const std::optional<Hit> found = first_touch(target);
    return found && skips_leaving_ && !enters(*found) ? std::nullopt : found;
  }

  /// For pruning: a time no later than the hit on any solid inside `bounds`, or none if all are missed.
  std::optional<double> earliest(const Box& bounds) const {
    const Box box = from_start(bounds);
    const double size = std::max(largest_component(box.min), largest_component(box.max)) + ball_.radius;
    const auto entry = enter_box(grown(box, ball_.radius + (kSlack * size + ContactRule::kUnderflow)));
    if (!in_time(entry)) return std::nullopt;
    return entry->steps / pace_;
  }

  /// The same flight from another place.
  Flight from(Vec3 start) const {
    Flight other = *this;
    other.ball_.center = start;
    return other;
  }

  const Sphere& ball() const { return ball_; }
  double duration() const { return duration_; }
  double pace() const { return pace_; }
  Vec3 step() const { return step_; }

  /// Hundreds of ulps, where a hit is off by a few.
  static constexpr double kSlack = 0x1p-44;

 private:
  /// A path that drifts less than this across an edge stays within an ulp of it.
  static constexpr double kLeastDrift = 0x1p-100;

  /// Where the center's path enters a region, counted in multiples of `step_`.
  struct Entry {
    double steps = 0;
    Vec3 normal{};
  };

  static std::size_t longest_axis(Vec3 sizes) {
    return static_cast<std::size_t>(sizes.x <= std::max(sizes.y, sizes.z)) *
           (2 - static_cast<std::size_t>(sizes.y > sizes.z));
  }

  static void keep_earlier(std::optional<Entry>& first, const std::optional<Entry>& entry) {
    if (entry && (!first || entry->steps < first->steps)) first = entry;
  }

  std::optional<Hit> first_touch(const Sphere& target) const {
    if (touch(kPlainRule, target, ball_)) return hit_at_start(target);
    const auto entry = enter_ball(target.center - ball_.center, target.radius + ball_.radius, step_);
    if (!in_time(entry)) return std::nullopt;
    return Hit{entry->steps / pace_, target.center + target.radius * entry->normal, entry->normal};
  }

  std::optional<Hit> first_touch(const Box& target) const;
  std::optional<Hit> first_touch(const Triangle& target) const;

  /// A ball that rounding has sunk into a floor meets the next tile's edge at about the root of an ulp.
  bool enters(const Hit& hit) const { return dot(step_, hit.normal) < -1e-6 * length(step_); }

  bool in_time(const std::optional<Entry>& entry) const { return entry && entry->steps / pace_ <= duration_; }
  Box from_start(const Box& box) const { return {box.min - ball_.center, box.max - ball_.center}; }

  /// With one axis zeroed in `center` and `step`, the ball is a cylinder along that axis.
  static std::optional<Entry> enter_ball(Vec3 center, double radius, Vec3 step) {
    const double approach = dot(center, step);
    if (approach <= 0) return std::nullopt;
    const double step_squared = dot(step, step);
    const Vec3 moment = cross(center, step);
    const double room = radius * radius * step_squared - dot(moment, moment);
    if (room < 0) return std::nullopt;
    const double half_chord = std::sqrt(room);
    const Vec3 outward = cross(moment, step) - half_chord * step;
    return Entry{std::max(0.0, (approach - half_chord) / step_squared),
                 separation(outward == Vec3{} ? -step : outward, true).normal};
  }

  /// The slab test. It divides, since a reciprocal would round twice and could miss a graze.
  std::optional<Entry> enter_box(const Box& box) const {
    Entry entry;
    double exit = std::numeric_limits<double>::infinity();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double step = step_[axis];
      if (step == 0) {
        if (box.min[axis] > 0 || box.max[axis] < 0) return std::nullopt;
        continue;
      }
      const double steps = (step > 0 ? box.min : box.max)[axis] / step;
      exit = std::min(exit, (step > 0 ? box.max : box.min)[axis] / step);
      if (steps <= entry.steps) continue;
      entry = {steps, {}};
      entry.normal[axis] = step > 0 ? -1 : 1;
    }
    if (entry.steps > exit) return std::nullopt;
    return entry;
  }

  std::optional<Entry> enter_cylinder(Vec3 center, Vec3 drift) const;
  std::optional<Entry> enter_edge(const Box& box, Vec3 corner, std::size_t axis) const;
  std::optional<Entry> enter_rounded_box(const Box& box) const;
  std::optional<double> steps_to(const Triangle& corners, const Vec3& start = {}) const;
  std::optional<Entry> enter_side(Vec3 from, Vec3 to) const;
  std::optional<Entry> enter_rounded_triangle(const Triangle& corners) const;
  Hit hit_at_start(const Sphere& target) const;
  Hit hit_at_start(const Box& target) const;

  Sphere ball_;
  double duration_;
  double pace_;  ///< Steps in unit time. A power of two, so that scaling by it is exact.
  Vec3 step_;    ///< The velocity, scaled to about 1 so that no product with it overflows or underflows.
  std::size_t main_axis_;
  bool skips_leaving_;
};

}  // namespace carom
