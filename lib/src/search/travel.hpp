#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/contact_rule.hpp"
#include "geometry/largest_radii.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom {

/// How balls have moved since a list of their neighbors was made.
class Travel {
 public:
  Travel() = default;
  /// The greatest squared move, and the box around all moves.
  Travel(double farthest_squared, Vec3 low, Vec3 high)
      : farthest_squared_(farthest_squared), low_(low), high_(high) {}

  void add(Vec3 moved) {
    farthest_squared_ = std::max(farthest_squared_, dot(moved, moved));
    low_ = least(low_, moved);
    high_ = greatest(high_, moved);
  }

  void add(const Travel& other) {
    farthest_squared_ = std::max(farthest_squared_, other.farthest_squared_);
    low_ = least(low_, other.low_);
    high_ = greatest(high_, other.high_);
  }

  /// Bounds on these moves times `factor`, which is not negative.
  Travel scaled(double factor) const {
    return {farthest_squared_ * (factor * factor), factor * low_, factor * high_};
  }
  /// Bounds on no move at all, and on any within `slack` of one of these.
  Travel widened(double slack) const {
    const Vec3 all_axes{slack, slack, slack};
    const double most = farthest() + std::sqrt(3.0) * slack;
    return {most * most, least(low_ - all_axes, {}), greatest(high_ + all_axes, {})};
  }
  /// Bounds on the sum of one of these moves and one of those.
  Travel followed_by(const Travel& next) const {
    const double most = farthest() + next.farthest();
    return {most * most, low_ + next.low_, high_ + next.high_};
  }

  /// The point of their box that is nearest to no move at all.
  Vec3 nearest_to_rest() const { return greatest(low_, least(high_, {})); }
  double farthest() const { return std::sqrt(farthest_squared_); }

  /// The widest side of their box.
  double spread() const { return std::max({high_.x - low_.x, high_.y - low_.y, high_.z - low_.z, 0.0}); }
  /// No two balls have come closer by more than this. In a flow, where they move together, it is well under
  /// twice the farthest. The last term covers the rounding of each ball's move.
  double approach() const { return std::min(2 * farthest(), length(high_ - low_) + 0x1p-50 * farthest()); }

 private:
  static Vec3 least(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
  static Vec3 greatest(Vec3 a, Vec3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }

  double farthest_squared_ = 0;
  Vec3 low_{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 high_{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
};

/// The sizes that decide how wide a skin may be, and how much of it rounding takes.
class Extremes {
 public:
  void add(Vec3 center, double radius, const PeriodicCell& cell) {
    largest_.add(radius);
    largest_coordinate_ = std::max(largest_coordinate_, sum_of_sizes(center));
    if (cell.is_open()) return;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double size = cell.is_turned() ? sum_of_sizes(center) : std::abs(center[axis]);
      // A huge period is never taken from the offsets of balls near zero, and a tilt along it may be.
      const double tilts = std::abs(cell.upright_edge(1).x) + std::abs(cell.upright_edge(2).x) +
                           std::abs(cell.upright_edge(2).y);
      if (cell.repeats(axis))
        farthest_ = std::max(farthest_, size + std::min(cell.period(axis), 8 * size + tilts));
    }
  }

  void add(const Extremes& other) {
    largest_.add(other.largest_);
    farthest_ = std::max(farthest_, other.farthest_);
    largest_coordinate_ = std::max(largest_coordinate_, other.largest_coordinate_);
  }

  double largest_radius() const { return largest_.radii[0]; }
  double largest_coordinate() const { return largest_coordinate_; }

  /// `skin`, or as much of it as a periodic cell has room for beside `margin`.
  double fit(double skin, double margin, const PeriodicCell& cell) const {
    const double room = 0.49 * cell.least_width() - (largest_.radii[0] + largest_.radii[1] + margin);
    return std::min(skin, std::max(room, 0.0));
  }

  /// How much closer two balls that were beyond the skin may come before they could pass the contact rule:
  /// the skin, less what the rule may have lost to rounding then and now.
  double allowed_travel(double skin, double margin) const {
    // The minimum image rounds with the centers, and a tilt of up to 16 periods can magnify that twice.
    constexpr double kImageRounding = 0x1p-42;
    const double rounding = (largest_.radii[0] + margin + skin) * (ContactRule::kRounding - 1) +
                            farthest_ * kImageRounding + ContactRule::kLeastRounding;
    return skin - 4 * rounding;
  }

 private:
  LargestRadii<> largest_;
  double farthest_ = 0;
  double largest_coordinate_ = 0;
};

}  // namespace carom
