#include "walls/facet.hpp"

#include <algorithm>

#include "geometry/shape_math.hpp"

namespace carom::walls {

std::optional<Facet> Facet::of(const Triangle& corners) {
  // As a share of the longest edge. It keeps the error of the normal near 1e-9.
  constexpr double kLeastHeight = 1e-7;
  const auto& [a, b, c] = corners;
  const double longest = std::max({length(b - a), length(c - b), length(a - c)});
  if (longest == 0) return std::nullopt;
  const Vec3 across = cross((b - a) / longest, (c - a) / longest);
  if (length(across) < kLeastHeight) return std::nullopt;
  return Facet{corners, across / length(across)};
}

ClosestPoint Facet::closest_point(Vec3 center) const {
  Vec3 offset;
  double least_square = HUGE_VAL;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 from = corners[k];
    const Vec3 to = corners[k == 2 ? 0 : k + 1];
    if (dot(cross(normal, to - from), center - from) >= 0) continue;
    const Vec3 off_edge = center - nearest_on_segment(from, to, center);
    if (dot(off_edge, off_edge) >= least_square) continue;
    offset = off_edge;
    least_square = dot(offset, offset);
  }
  if (least_square < HUGE_VAL && least_square > 0) return closest_at({}, offset);
  const double height = dot(center - corners[0], normal);
  return {height < 0 ? -normal : normal, std::abs(height)};
}

Box Facet::bounds() const {
  const auto& [a, b, c] = corners;
  return joined(joined({a, a}, {b, b}), {c, c});
}

}  // namespace carom::walls
