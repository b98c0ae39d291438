#pragma once

#include <span>
#include <vector>

#include "dynamics/state/ball_store.hpp"
#include "geometry/contact_rule.hpp"

namespace carom::dynamics {

/// Pairs a few new balls with all others, for much less than a search costs. Slots that are close are close
/// in space, so a sphere around each run of them rules most out.
class NewcomerSearch {
 public:
  /// Call when the anchors have changed, other than by growing.
  void forget() { hulls_.clear(); }

  /// The pairs of balls that pass `rule` at their anchors, and have a slot from `first_new` on. Pairs of
  /// frozen balls are left out.
  std::vector<Pair> pairs(const BallStore& balls, std::span<const Vec3> anchors, std::size_t first_new,
                          const ContactRule& rule, const parallel::Team& team);

 private:
  /// One for each whole run.
  std::vector<Sphere> hulls_;
};

}  // namespace carom::dynamics
