#pragma once

#include "carom/search_options.hpp"
#include "geometry/periodic_cell.hpp"
#include "geometry/problem.hpp"
#include "geometry/vec3_math.hpp"

namespace carom {

/// The one definition of touching. Everything else may only discard what this would certainly reject.
class ContactRule {
 public:
  explicit ContactRule(const SearchOptions& options)
      : cell_(options.domain), margin_(options.margin), strict_(options.strict) {}

  bool touch(Vec3 center_i, double radius_i, Vec3 center_j, double radius_j) const {
    return touch(cell_.shortest(center_j - center_i).offset, radius_i, radius_j);
  }

  /// `offset` leads from one center to the nearest image of the other.
  bool touch(Vec3 offset, double radius_i, double radius_j) const {
    const double reach = (radius_i + radius_j) + margin_;
    return within(dot(offset, offset), reach * reach);
  }

  /// Whether two boxes' extents meet along one axis. The boxes touch if they do on all three.
  bool meet_along(const Box& a, const Box& b, std::size_t axis) const {
    return within(b.min[axis] - a.max[axis], margin_) && within(a.min[axis] - b.max[axis], margin_);
  }

  bool touch(const Box& a, const Box& b) const {
    return meet_along(a, b, 0) && meet_along(a, b, 1) && meet_along(a, b, 2);
  }

  bool touch(const Problem<BallView>& problem, Pair pair) const {
    const BallView& first = problem.first;
    const BallView& second = problem.second;
    return touch(first.center(pair.i), first.radius()[pair.i], second.center(pair.j),
                 second.radius()[pair.j]);
  }

  bool touch(const Problem<BoxView>& problem, Pair pair) const {
    return touch(problem.first[pair.i], problem.second[pair.j]);
  }

  /// The rule rounds, and so accepts some balls that are truly apart. It accepts none that are apart when
  /// both have this radius.
  double outer_radius(double radius) const { return (radius + 0.5 * margin_) * kRounding + kLeastRounding; }

  bool is_strict() const { return strict_; }
  double margin() const { return margin_; }
  const PeriodicCell& cell() const { return cell_; }

  /// Covers the relative error of the rule's few operations, with room to spare.
  static constexpr double kRounding = 1 + 0x1p-48;
  /// Covers its absolute error, which comes from squares that underflow.
  static constexpr double kLeastRounding = 0x1p-536;
  /// A length below this has a square that underflows, and may compare as zero.
  static constexpr double kUnderflow = 0x1p-510;

 private:
  bool within(double distance, double reach) const { return strict_ ? distance < reach : distance <= reach; }

  friend constexpr ContactRule plain_rule();
  constexpr ContactRule() = default;

  PeriodicCell cell_;
  double margin_ = 0;
  bool strict_ = false;
};

constexpr ContactRule plain_rule() { return {}; }
/// In open space, with no margin, and not strict.
inline constexpr ContactRule kPlainRule = plain_rule();

}  // namespace carom
