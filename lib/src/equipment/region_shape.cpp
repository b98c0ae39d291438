#include "equipment/region_shape.hpp"

#include <algorithm>

#include "geometry/mass.hpp"
#include "geometry/shape_limits.hpp"
#include "geometry/shape_math.hpp"

namespace carom::equipment {
namespace {

/// How far a ball's center may be from the middle of a box, along one axis. Negative if it does not fit.
double play(const Box& box, std::size_t axis, double radius, const Lattice& lattice) {
  const double size = box.max[axis] - box.min[axis];
  // Allows for the rounding of the corners, so that a box one ball thick holds a layer.
  const double rounding = 0x1p-50 * (std::abs(box.min[axis]) + std::abs(box.max[axis]));
  if (lattice.repeats(axis) && size + rounding >= lattice.edge(axis)[axis]) return 0.5 * size;
  return std::abs(size - 2 * radius) <= rounding ? 0 : 0.5 * size - radius;
}

std::optional<Vec3> draw_in_box(const Box& box, double radius, const Lattice& lattice, Random& random) {
  Vec3 center = middle(box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double farthest = play(box, axis, radius, lattice);
    if (farthest < 0) return std::nullopt;
    center[axis] += farthest * random.uniform(-1, 1);
  }
  return center;
}

}  // namespace

RegionShape::RegionShape(const Region& region, const std::string& name) {
  std::visit(
      [&](const auto& given) {
        if constexpr (requires { given.closed; }) {
          shape_ = Frustum(given, name);
        } else {
          check_shape(name, given);
          shape_ = given;
        }
      },
      region);
}

double RegionShape::depth(Vec3 point) const {
  if (const auto* frustum = std::get_if<Frustum>(&shape_)) return frustum->depth(point);
  if (const auto* sphere = std::get_if<Sphere>(&shape_))
    return sphere->radius - length(point - sphere->center);
  const Vec3 above = point - std::get<Box>(shape_).min;
  const Vec3 below = std::get<Box>(shape_).max - point;
  return std::min({above.x, above.y, above.z, below.x, below.y, below.z});
}

double RegionShape::volume() const {
  if (const auto* frustum = std::get_if<Frustum>(&shape_)) return frustum->volume();
  if (const auto* sphere = std::get_if<Sphere>(&shape_)) return ball_mass(sphere->radius);
  const Vec3 size = bounds().max - bounds().min;
  return size.x * size.y * size.z;
}

Box RegionShape::bounds() const {
  if (const auto* frustum = std::get_if<Frustum>(&shape_)) return frustum->bounds();
  if (const auto* sphere = std::get_if<Sphere>(&shape_))
    return grown({sphere->center, sphere->center}, sphere->radius);
  return std::get<Box>(shape_);
}

bool RegionShape::holds(const Sphere& ball, const Lattice& lattice) const {
  const auto* box = std::get_if<Box>(&shape_);
  if (box == nullptr) return depth(ball.center) >= ball.radius;
  return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](std::size_t axis) {
    return std::abs(ball.center[axis] - middle(*box)[axis]) <= play(*box, axis, ball.radius, lattice);
  });
}

std::optional<Vec3> RegionShape::draw_center(double radius, const Lattice& lattice, Random& random) const {
  // Even a pointed cone fills a quarter of its box, so this many misses mean that the ball hardly fits.
  constexpr int kMostMisses = 32;
  if (const auto* box = std::get_if<Box>(&shape_)) return draw_in_box(*box, radius, lattice, random);
  const auto* frustum = std::get_if<Frustum>(&shape_);
  const auto* sphere = std::get_if<Sphere>(&shape_);
  for (int miss = 0; miss < kMostMisses; ++miss) {
    const Vec3 unit = random.in_unit_cube();
    const Vec3 center = frustum != nullptr
                            ? frustum->point_at({2 * unit.x - 1, 2 * unit.y - 1, unit.z})
                            : sphere->center + (sphere->radius - radius) * (2 * unit - Vec3{1, 1, 1});
    if (depth(center) >= radius) return center;
  }
  return std::nullopt;
}

}  // namespace carom::equipment
