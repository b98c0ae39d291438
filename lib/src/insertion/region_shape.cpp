#include "insertion/region_shape.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/mass.hpp"
#include "geometry/shape_limits.hpp"
#include "geometry/shape_math.hpp"

namespace carom::insertion {
namespace {

/// How far a ball's center may be from the middle of a box, along one axis. Negative if it does not fit.
double play(const Box& box, std::size_t axis, double radius, const PeriodicCell& cell, Flatness flatness) {
  if (axis == flatness.axis()) return 0;
  const double size = box.max[axis] - box.min[axis];
  // Allows for the rounding of the corners, so that a box one ball thick holds a layer.
  const double rounding = 0x1p-50 * (std::abs(box.min[axis]) + std::abs(box.max[axis]));
  if (const double period = cell.period_along(axis); period > 0 && size + rounding >= period)
    return 0.5 * size;
  return std::abs(size - 2 * radius) <= rounding ? 0 : 0.5 * size - radius;
}

std::optional<Vec3> center_in_box(const Box& box, Vec3 unit, double radius, const PeriodicCell& cell,
                                  Flatness flatness) {
  Vec3 center = middle(box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double farthest = play(box, axis, radius, cell, flatness);
    if (farthest < 0) return std::nullopt;
    center[axis] += farthest * (2 * unit[axis] - 1);
  }
  return center;
}

}  // namespace

RegionShape::RegionShape(const Region& region, const std::string& name, Flatness flatness)
    : flatness_(flatness) {
  std::visit(
      [&](const auto& given) {
        if constexpr (requires { given.closed; }) {
          shape_ = walls::Frustum(given, name);
        } else {
          check_shape(name, given);
          shape_ = given;
        }
      },
      region);
  if (flatness.is_flat()) cut_by_plane(name);
}

void RegionShape::cut_by_plane(const std::string& name) {
  const Box whole = whole_bounds();
  const std::size_t axis = flatness_.axis();
  if (whole.min[axis] > 0 || whole.max[axis] < 0)
    throw Error(name + ": its region does not reach " + "xyz"[axis] + " = 0, where the flat scene lies");
  const Box flat{flatness_.in_plane(whole.min), flatness_.in_plane(whole.max)};
  if (const auto* frustum = std::get_if<walls::Frustum>(&shape_)) {
    const Cone cone = frustum->cone();
    if (flatness_.in_plane(cone.from) == flatness_.in_plane(cone.to))
      shape_ = Sphere{flatness_.in_plane(cone.from),
                      cone.from_radius + (cone.to_radius - cone.from_radius) * cone.from[axis] /
                                             (cone.from[axis] - cone.to[axis])};
  }
  area_ = flatness_.room_of(flat.max - flat.min);
  if (is_box()) {
    shape_ = flat;
  } else if (auto* sphere = std::get_if<Sphere>(&shape_)) {
    const double height = sphere->center[axis];
    *sphere = {flatness_.in_plane(sphere->center),
               std::sqrt(std::max(sphere->radius * sphere->radius - height * height, 0.0))};
    area_ = flatness_.room_of(sphere->radius);
  } else {
    // Points that step by irrational shares cover it more evenly than a grid would.
    constexpr int kPoints = 1 << 16;
    constexpr Vec3 kSteps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    int inside = 0;
    for (int k = 0; k < kPoints; ++k) {
      Vec3 point = flat.min;
      for (std::size_t along = 0; along < 3; ++along)
        point[along] += std::fmod(k * kSteps[along], 1.0) * (flat.max - flat.min)[along];
      inside += depth(point) >= 0 ? 1 : 0;
    }
    area_ *= inside / static_cast<double>(kPoints);
  }
}

double RegionShape::depth(Vec3 point) const {
  if (const auto* frustum = std::get_if<walls::Frustum>(&shape_)) return frustum->depth(point);
  if (const auto* sphere = std::get_if<Sphere>(&shape_))
    return sphere->radius - length(point - sphere->center);
  const Vec3 above = point - std::get<Box>(shape_).min;
  const Vec3 below = std::get<Box>(shape_).max - point;
  return std::min({above.x, above.y, above.z, below.x, below.y, below.z});
}

RegionShape RegionShape::slab(std::uint64_t number, std::uint64_t count) const {
  RegionShape part = *this;
  part.from_ = static_cast<double>(number) / static_cast<double>(count);
  part.to_ = static_cast<double>(number + 1) / static_cast<double>(count);
  return part;
}

std::size_t RegionShape::long_axis() const {
  const auto* box = std::get_if<Box>(&shape_);
  if (box == nullptr) return 2;
  return std::ranges::max({0U, 1U, 2U}, {},
                          [&](std::size_t axis) { return box->max[axis] - box->min[axis]; });
}

double RegionShape::volume() const {
  return flatness_.is_flat() ? area_ : volume_before(to_) - volume_before(from_);
}

double RegionShape::volume_before(double share) const {
  if (share == 0) return 0;
  if (const auto* frustum = std::get_if<walls::Frustum>(&shape_))
    return share == 1 ? frustum->volume() : walls::Frustum(frustum->part(0, share), "a slab").volume();
  if (const auto* sphere = std::get_if<Sphere>(&shape_))
    return ball_mass(sphere->radius) * (share * share * (3 - 2 * share));
  const Vec3 size = whole_bounds().max - whole_bounds().min;
  return size.x * size.y * size.z * share;
}

Box RegionShape::bounds() const {
  Box box = whole_bounds();
  if (to_ - from_ == 1) return box;
  if (const auto* frustum = std::get_if<walls::Frustum>(&shape_))
    return walls::Frustum(frustum->part(from_, to_), "a slab").bounds();
  const std::size_t axis = long_axis();
  const double length = box.max[axis] - box.min[axis];
  box.max[axis] = box.min[axis] + to_ * length;
  box.min[axis] += from_ * length;
  return box;
}

Box RegionShape::whole_bounds() const {
  if (const auto* frustum = std::get_if<walls::Frustum>(&shape_)) return frustum->bounds();
  if (const auto* sphere = std::get_if<Sphere>(&shape_))
    return grown({sphere->center, sphere->center}, sphere->radius);
  return std::get<Box>(shape_);
}

bool RegionShape::holds(const Sphere& ball, const PeriodicCell& cell) const {
  const auto* box = std::get_if<Box>(&shape_);
  if (box == nullptr) return depth(ball.center) >= ball.radius;
  return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](std::size_t axis) {
    return std::abs(ball.center[axis] - middle(*box)[axis]) <= play(*box, axis, ball.radius, cell, flatness_);
  });
}

std::optional<Vec3> RegionShape::draw_center(double radius, const PeriodicCell& cell, Random& random) const {
  // Even a pointed cone fills a quarter of its box, so this many misses mean that the ball hardly fits.
  constexpr int kMostMisses = 32;
  const auto draw_unit = [&, axis = long_axis()] {
    Vec3 unit = random.in_unit_cube();
    unit[axis] = from_ + (to_ - from_) * unit[axis];
    return unit;
  };
  if (const auto* box = std::get_if<Box>(&shape_))
    return center_in_box(*box, draw_unit(), radius, cell, flatness_);
  const auto* frustum = std::get_if<walls::Frustum>(&shape_);
  const auto* sphere = std::get_if<Sphere>(&shape_);
  for (int miss = 0; miss < kMostMisses; ++miss) {
    const Vec3 unit = draw_unit();
    Vec3 center = frustum != nullptr
                      ? frustum->point_at({2 * unit.x - 1, 2 * unit.y - 1, unit.z})
                      : sphere->center + (sphere->radius - radius) * (2 * unit - Vec3{1, 1, 1});
    if (flatness_.is_flat() && frustum != nullptr) {
      const Box box = whole_bounds();
      for (std::size_t axis = 0; axis < 3; ++axis)
        center[axis] = box.min[axis] + unit[axis] * (box.max - box.min)[axis];
    }
    center = flatness_.in_plane(center);
    if (depth(center) >= radius) return center;
  }
  return std::nullopt;
}

}  // namespace carom::insertion
