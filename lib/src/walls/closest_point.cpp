#include "walls/closest_point.hpp"

#include <algorithm>
#include <tuple>

namespace carom::walls {
namespace {

/// Of two degrees. Faces that meet at less are one surface, which covers the rounding of a mesh in floats.
constexpr double kFlatCosine = 0.99939;

/// A part is convex, so all of it lies behind the plane through its closest point. That includes the edges
/// and vertices that it shares, which is where its neighbors have theirs unless they form a corner with it.
bool is_behind(const ClosestPoint& closest, const ClosestPoint& nearer) {
  return closest.distance * dot(closest.normal, nearer.normal) >= kFlatCosine * nearer.distance;
}

}  // namespace

void keep_distinct(std::vector<ClosestPoint>& points) {
  std::ranges::sort(points, {}, [](const ClosestPoint& closest) {
    return std::tuple(closest.distance, closest.normal.x, closest.normal.y, closest.normal.z,
                      closest.center.x, closest.center.y, closest.center.z);
  });
  // From the far end, since a point that is hidden can still hide others.
  for (auto k = std::ssize(points) - 1; k > 0; --k) {
    const auto closest = points.begin() + k;
    if (std::any_of(points.begin(), closest,
                    [&](const ClosestPoint& nearer) { return is_behind(*closest, nearer); }))
      points.erase(closest);
  }
}

}  // namespace carom::walls
