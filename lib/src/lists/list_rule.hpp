#pragma once

#include <algorithm>

#include "carom/neighbor_list.hpp"
#include "geometry/contact_rule.hpp"

namespace carom::lists {

/// Which balls are listed: the contact rule, with the cutoff and the skin in its margin.
class ListRule {
 public:
  ListRule(const NeighborListOptions& options, double skin)
      : rule_({.strict = options.search.strict, .margin = (options.search.margin + options.cutoff) + skin}),
        adds_radii_(options.radii == Radii::sum) {}

  bool accepts(Vec3 offset, double radius_i, double radius_j) const {
    return rule_.touch(offset, joined(radius_i, radius_j), 0);
  }

  /// Never decreases as a radius grows.
  double reach(double radius_i, double radius_j) const { return joined(radius_i, radius_j) + gap(); }
  /// No two balls are accepted whose centers are truly farther apart.
  double outer_reach(double radius_i, double radius_j) const {
    return reach(radius_i, radius_j) * ContactRule::kRounding + ContactRule::kLeastRounding;
  }

  /// The reach of two points.
  double gap() const { return rule_.margin(); }
  bool adds_radii() const { return adds_radii_; }
  double joined(double radius_i, double radius_j) const {
    return adds_radii_ ? radius_i + radius_j : std::max(radius_i, radius_j);
  }

 private:
  ContactRule rule_;
  bool adds_radii_;
};

}  // namespace carom::lists
