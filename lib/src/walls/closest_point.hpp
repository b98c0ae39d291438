#pragma once

#include <vector>

#include "geometry/separation.hpp"

namespace carom::walls {

/// The point of one part of a wall that is nearest to a ball's center, as seen from there.
struct ClosestPoint {
  Vec3 normal;  ///< Of unit length, toward the center.
  double distance;
  /// Which image of the center it is, where that matters.
  Vec3 center{};
};

inline ClosestPoint closest_at(Vec3 nearest, Vec3 center) {
  const Separation apart = separation(center - nearest, true);
  return {apart.normal, apart.distance};
}

/// Of one ball's closest points on the parts of one wall, keeps one for each place where it really touches:
/// one on a flat or convex stretch however that is divided, and one for each face of a corner. The result
/// does not depend on their order.
void keep_distinct(std::vector<ClosestPoint>& points);

}  // namespace carom::walls
