#pragma once

#include <limits>
#include <optional>

#include "carom/export.h"
#include "carom/shapes.hpp"

namespace carom {

/// The points `origin + time * direction`, for times from 0 to `duration` inclusive. The direction may have
/// any length, and if that is 1 then times are distances.
struct Ray {
  Vec3 origin{};
  Vec3 direction{};
  double duration = std::numeric_limits<double>::infinity();
  /// As Sweep::skip_leaving.
  bool skip_leaving = false;
};

/// The ray that leaves `from` at time 0 and ends on `to` at time 1.
CAROM_API Ray segment(Vec3 from, Vec3 to);

/// A ball whose center moves by `time * velocity`, for times from 0 to `duration` inclusive.
struct Sweep {
  Sphere ball{};
  Vec3 velocity{};
  double duration = 1;
  /// Whether to pass over touches that do not lead into the solid: those that it leaves, slides along or
  /// grazes, to within a millionth of a radian. A ball that rests on a floor can then walk and jump.
  bool skip_leaving = false;
};

/// Where a ray or a moving ball first touches a solid. Grazing counts.
///
/// One that touches from the start hits at time 0, even if it is leaving, unless it skips such touches. The
/// point is then the solid's nearest to the start, which is the start itself inside the solid, and the normal
/// is the shortest way out.
struct Hit {
  double time = 0;
  Vec3 point{};   ///< On the solid that was hit.
  Vec3 normal{};  ///< Of unit length, out of the solid that was hit.

  friend constexpr bool operator==(const Hit&, const Hit&) = default;
};

/// The first touch, if there is one. Throws Error for a number out of range.
CAROM_API std::optional<Hit> first_hit(const Ray& ray, const Sphere& target);
CAROM_API std::optional<Hit> first_hit(const Ray& ray, const Box& target);
CAROM_API std::optional<Hit> first_hit(const Sweep& sweep, const Sphere& target);
CAROM_API std::optional<Hit> first_hit(const Sweep& sweep, const Box& target);

namespace detail {
CAROM_API std::optional<Hit> first_hit_on_triangle(const Ray& ray, const Triangle& target);
CAROM_API std::optional<Hit> first_hit_on_triangle(const Sweep& sweep, const Triangle& target);
}  // namespace detail

/// The same for a Ray or a Sweep, and a triangle. The normal is on the side that the path comes from. No path
/// slips between triangles that share an edge or a corner.
template <class Path, std::same_as<Triangle> Corners>
std::optional<Hit> first_hit(const Path& path, const Corners& target) {
  return detail::first_hit_on_triangle(path, target);
}

}  // namespace carom
