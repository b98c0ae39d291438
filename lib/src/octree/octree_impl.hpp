#pragma once

#include "carom/octree.hpp"
#include "octree/ball_tree.hpp"

namespace carom {

struct Octree::Impl {
  explicit Impl(const OctreeOptions& given)
      : options(given), rule({.strict = given.strict, .margin = given.margin}), balls(given) {}

  /// Throws Error if there is no such ball.
  octree::Item item_of(Id id) const;

  OctreeOptions options;
  ContactRule rule;
  octree::BallTree balls;
};

}  // namespace carom
