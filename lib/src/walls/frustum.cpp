#include "walls/frustum.hpp"

#include <algorithm>
#include <numbers>

#include "carom/error.hpp"
#include "geometry/facet.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"

namespace carom::walls {

Frustum::Frustum(const Cone& cone, const std::string& name) : cone_(cone) {
  check_vector(name + ": from", cone.from);
  check_vector(name + ": to", cone.to);
  check_length(name + ": a radius", cone.from_radius);
  check_length(name + ": a radius", cone.to_radius);
  length_ = length(cone.to - cone.from);
  if (length_ == 0) throw Error(name + ": from and to are the same point, so there is no axis");
  if (cone.from_radius + cone.to_radius == 0) throw Error(name + ": the radius is 0 at both ends");
  axis_ = (cone.to - cone.from) / length_;
  sideways_ = perpendicular_to(axis_);
}

Frustum::Frustum(const Cylinder& cylinder, const std::string& name)
    : Frustum(Cone{cylinder.from, cylinder.to, cylinder.radius, cylinder.radius, cylinder.closed}, name) {}

[[gnu::always_inline]] inline Frustum::Meridian Frustum::meridian(Vec3 point) const {
  // From two coordinates across the axis, so that `outward` is square to it even for a point on it.
  const Vec3 third = cross(axis_, sideways_);
  const Vec3 offset = point - cone_.from;
  const Separation across = separation({dot(offset, sideways_), dot(offset, third), 0}, true);
  return {dot(offset, axis_), across.distance, across.normal.x * sideways_ + across.normal.y * third};
}

ClosestPoint Frustum::closest_point(std::uint32_t part, Vec3 center) const {
  const Meridian at = meridian(center);
  const Vec3 flat{at.along, at.out, 0};
  const double side = part == 0 ? 1 : -1;
  const Vec3 nearest = part < 2    ? nearest_on_segment({0, side * cone_.from_radius, 0},
                                                        {length_, side * cone_.to_radius, 0}, flat)
                       : part == 2 ? Vec3{0, std::min(at.out, cone_.from_radius), 0}
                                   : Vec3{length_, std::min(at.out, cone_.to_radius), 0};
  const ClosestPoint in_plane = closest_at(nearest, flat);
  return {in_plane.normal.x * axis_ + in_plane.normal.y * at.outward, in_plane.distance};
}

RimPoints Frustum::rim_points(std::uint32_t part, Vec3 center) const {
  const Vec3 outward = (part == 1 ? -1.0 : 1.0) * meridian(center).outward;
  RimPoints rim;
  if (part != 3) rim.add(cone_.from + cone_.from_radius * outward);
  if (part != 2) rim.add(cone_.to + cone_.to_radius * outward);
  return rim;
}

bool Frustum::holds(std::uint32_t part, Vec3 center, Vec3 point, double tolerance) const {
  if (closest_point(part == 1 ? 0 : part, point).distance > tolerance) return false;
  return part > 1 || (part == 1 ? -1 : 1) * dot(point - cone_.from, meridian(center).outward) >= -tolerance;
}

bool Frustum::has_axis(Vec3 point, Vec3 direction) const {
  constexpr double kRounding = 0x1p-46;
  return length(cross(direction, axis_)) <= kRounding * length(direction) &&
         meridian(point).out <= kRounding * (sum_of_sizes(point) + sum_of_sizes(cone_.from) + length_);
}

double Frustum::depth(Vec3 point) const {
  const Meridian at = meridian(point);
  const double widening = cone_.to_radius - cone_.from_radius;
  const double slant = length({length_, widening, 0});
  const double from_side = (cone_.from_radius - at.out) * (length_ / slant) + at.along * (widening / slant);
  return std::min({at.along, length_ - at.along, from_side});
}

double Frustum::volume() const {
  const double a = cone_.from_radius;
  const double b = cone_.to_radius;
  return std::numbers::pi / 3 * length_ * (a * a + a * b + b * b);
}

Box Frustum::bounds() const {
  Vec3 rim;
  for (std::size_t k = 0; k < 3; ++k) rim[k] = length({axis_[(k + 1) % 3], axis_[(k + 2) % 3], 0});
  return joined(grown({cone_.from, cone_.from}, cone_.from_radius * rim),
                grown({cone_.to, cone_.to}, cone_.to_radius * rim));
}

Cone Frustum::part(double from, double to) const {
  const auto radius_at = [&](double share) {
    return (1 - share) * cone_.from_radius + share * cone_.to_radius;
  };
  return {point_at({0, 0, from}), point_at({0, 0, to}), radius_at(from), radius_at(to)};
}

Vec3 Frustum::point_at(Vec3 across) const {
  const double widest = std::max(cone_.from_radius, cone_.to_radius);
  return cone_.from + (across.z * length_) * axis_ +
         widest * (across.x * sideways_ + across.y * cross(axis_, sideways_));
}

Vec3 perpendicular_to(Vec3 unit) {
  const Vec3 square = cross(unit, std::abs(unit.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
  return square / length(square);
}

}  // namespace carom::walls
