#include "equipment/feet.hpp"

#include <algorithm>
#include <tuple>

namespace carom::equipment {
namespace {

/// Of two degrees. Faces that meet at less are one surface, which covers the rounding of a mesh in floats.
constexpr double kFlatCosine = 0.99939;

/// A part is convex, so all of it lies behind the plane through its foot. That includes the edges and
/// vertices that it shares, which is where its neighbors have their feet unless they form a corner with it.
bool is_behind(const Foot& foot, const Foot& nearer) {
  return foot.distance * dot(foot.normal, nearer.normal) >= kFlatCosine * nearer.distance;
}

}  // namespace

void keep_distinct(std::vector<Foot>& feet) {
  std::ranges::sort(feet, {}, [](const Foot& foot) {
    return std::tuple(foot.distance, foot.normal.x, foot.normal.y, foot.normal.z, foot.center.x,
                      foot.center.y, foot.center.z);
  });
  // From the far end, since a foot that is hidden can still hide others.
  for (auto k = std::ssize(feet) - 1; k > 0; --k) {
    const auto foot = feet.begin() + k;
    if (std::any_of(feet.begin(), foot, [&](const Foot& nearer) { return is_behind(*foot, nearer); }))
      feet.erase(foot);
  }
}

}  // namespace carom::equipment
