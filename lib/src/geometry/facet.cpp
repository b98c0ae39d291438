#include "geometry/facet.hpp"

#include <algorithm>

#include "geometry/shape_math.hpp"

namespace carom {
namespace {

/// As seen from the origin, of a triangle that is too thin for Facet::of. Nothing if it has no area, or lies
/// wholly before or behind the origin along its length, where rounding hides which side of it that is on.
std::optional<ClosestPoint> closest_of_sliver(const Triangle& corners) {
  const auto& [a, b, c] = corners;
  const auto size = [](Vec3 edge) { return length(edge); };
  const auto [shortest, longest] = std::ranges::minmax({b - a, c - b, a - c}, {}, size);
  if (size(shortest) == 0) return std::nullopt;
  const double unit = power_of_two_in(largest_component(longest));
  const auto [behind, before] =
      std::minmax({dot(a, longest / unit), dot(b, longest / unit), dot(c, longest / unit)});
  const Vec3 u = (b - a) / unit;
  const Vec3 v = (c - a) / unit;
  const Vec3 across{difference_of_products(u.y, v.z, u.z, v.y), difference_of_products(u.z, v.x, u.x, v.z),
                    difference_of_products(u.x, v.y, u.y, v.x)};
  if (behind > 0 || before < 0 || across == Vec3{}) return std::nullopt;
  return Facet{corners, separation(across, true).normal}.closest_point({});
}

}  // namespace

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

ClosestPoint closest_point(const Triangle& triangle, Vec3 center) {
  // Rounding then goes by the distance, and not by the place.
  const Triangle corners = moved(triangle, [&](Vec3 corner) { return corner - center; });
  if (const auto facet = Facet::of(corners)) return facet->closest_point({});
  ClosestPoint closest = closest_of_sliver(corners).value_or(closest_at(corners[0], {}));
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 from = corners[k];
    const Vec3 to = corners[(k + 1) % 3];
    const ClosestPoint on_edge =
        closest_at(length(to - from) > 0 ? nearest_on_segment(from, to, {}) : from, {});
    if (on_edge.distance < closest.distance) closest = on_edge;
  }
  return closest;
}

bool touch(const ContactRule& rule, const Sphere& ball, const Triangle& triangle) {
  return rule.touch({closest_point(triangle, ball.center).distance, 0, 0}, ball.radius, 0);
}

/// The separating axes are the box's, the triangle's normal, and the products of an edge of each.
bool touch(const ContactRule& rule, const Box& box, const Triangle& triangle) {
  const Box bounds = bounds_of(triangle);
  if (!rule.touch(box, bounds)) return false;
  if (bounds.min == bounds.max) return true;
  const double unit = power_of_two_in(largest_component(bounds.max - bounds.min));
  const auto from_corner = [&](Vec3 point) { return point - triangle[0]; };
  const Triangle corners = moved(triangle, from_corner);
  const Box reach = grown(moved(box, from_corner), rule.margin());
  const auto separates = [&](Vec3 axis) {
    double least = 0;
    double most = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      least += std::min(axis[k] * reach.min[k], axis[k] * reach.max[k]);
      most += std::max(axis[k] * reach.min[k], axis[k] * reach.max[k]);
    }
    const auto [low, high] = std::minmax({0.0, dot(axis, corners[1]), dot(axis, corners[2])});
    const double gap = std::max(low - most, least - high);
    return gap > 0 || (gap == 0 && rule.is_strict() && axis != Vec3{});
  };
  const std::array edges{corners[1] / unit, corners[2] / unit, (corners[2] - corners[1]) / unit};
  return !separates(cross(edges[0], edges[1])) && std::ranges::none_of(edges, [&](Vec3 edge) {
    return separates(cross(edge, {1, 0, 0})) || separates(cross(edge, {0, 1, 0})) ||
           separates(cross(edge, {0, 0, 1}));
  });
}

}  // namespace carom
