#include "dynamics/observe/filled_volume.hpp"

#include <algorithm>
#include <numbers>
#include <optional>

#include "geometry/mass.hpp"
#include "geometry/shape_math.hpp"
#include "numeric/portable_math.hpp"

namespace carom::dynamics {
namespace {

/// Which axis a unit vector lies along, if any.
std::optional<std::size_t> axis_along(Vec3 direction) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (std::abs(direction[axis]) > 1 - 1e-12) return axis;
  }
  return std::nullopt;
}

/// The nearest walls around the balls, in the upright frame.
class Container {
 public:
  Container(const Box& centers, const PeriodicCell& cell) : centers_(centers), cell_(cell) {}

  struct Tube {
    std::size_t axis;
    Vec3 center;
    double radius;
  };

  void add(const walls::MovingWall& wall) {
    const auto point = [&](Vec3 home) { return cell_.upright(wall.point_out(home)); };
    const auto direction = [&](Vec3 home) { return cell_.upright(wall.direction_out(home)); };
    const walls::WallParts& parts = wall.parts();
    if (const Plane* plane = parts.plane()) return add_plane(point(plane->point), direction(plane->normal));
    Box bounds{point(parts.bounds().min), point(parts.bounds().min)};
    for (const Vec3 corner : corners_of(parts.bounds()))
      bounds = joined(bounds, {point(corner), point(corner)});
    if (is_clear(bounds)) return;
    const auto* frustum = std::get_if<walls::Frustum>(&parts.shape());
    if (frustum != nullptr && frustum->cone().from_radius == frustum->cone().to_radius)
      return add_tube(point(frustum->cone().from), point(frustum->cone().to), frustum->cone());
    const bool is_square = std::holds_alternative<Box>(parts.shape()) && axis_along(direction({1, 0, 0})) &&
                           axis_along(direction({0, 1, 0}));
    is_plain = is_plain && is_square && cell_.is_open() && joined(bounds, centers_) == bounds;
    for (std::size_t axis = 0; axis < 3; ++axis) narrow(axis, bounds.min[axis], bounds.max[axis]);
  }

  Box sides{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
  std::optional<Tube> tube;
  /// False if some wall stands among the balls, or holds them in another shape.
  bool is_plain = true;

 private:
  bool is_clear(const Box& bounds) const {
    return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](std::size_t axis) {
      return !cell_.repeats(axis) &&
             (bounds.max[axis] < centers_.min[axis] || bounds.min[axis] > centers_.max[axis]);
    });
  }

  void narrow(std::size_t axis, double low, double high) {
    sides.min[axis] = std::max(sides.min[axis], low);
    sides.max[axis] = std::min(sides.max[axis], high);
  }

  void add_plane(Vec3 point, Vec3 normal) {
    if (const auto axis = axis_along(normal))
      return normal[*axis] > 0 ? narrow(*axis, point[*axis], HUGE_VAL)
                               : narrow(*axis, -HUGE_VAL, point[*axis]);
    for (const Vec3 corner : corners_of(centers_)) is_plain = is_plain && dot(corner - point, normal) > 0;
  }

  void add_tube(Vec3 from, Vec3 to, const Cone& cone) {
    const auto axis = axis_along((to - from) / length(to - from));
    const auto holds = [&](std::size_t across) {
      return !cell_.repeats(across) && from[across] - cone.from_radius < centers_.min[across] &&
             centers_.max[across] < from[across] + cone.from_radius;
    };
    is_plain = is_plain && axis && holds((*axis + 1) % 3) && holds((*axis + 2) % 3) &&
               !(cone.closed && cell_.repeats(*axis));
    if (!is_plain) return;
    if (!tube || cone.from_radius < tube->radius) tube = {*axis, from, cone.from_radius};
    if (cone.closed) narrow(*axis, std::min(from[*axis], to[*axis]), std::max(from[*axis], to[*axis]));
  }

  Box centers_;
  const PeriodicCell& cell_;
};

/// The even block of balls that has the same middle and variance as the real ones.
struct Block {
  Vec3 middle, size;
  /// How far its sides may be from those of a container that the balls do fill.
  Vec3 doubt;
};

Block block_of(const SolidSpread& solid, const PeriodicCell& cell) {
  const double volume = solid.volume.value();
  Block block;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double middle = block.middle[axis] = solid.first_moment[axis].value() / volume;
    const double variance = std::max(solid.second_moment[axis].value() / volume - middle * middle, 0.0);
    // Exact for layers that are a diameter apart.
    block.size[axis] = cell.repeats(axis)
                           ? cell.period(axis)
                           : std::sqrt(12 * variance + solid.diameter_squared.value() / volume);
  }
  const double room = block.size.x * block.size.y * block.size.z;
  const double count = volume * volume / solid.volume_squared.value();
  // A gas also strays by chance, here by five deviations. A dense bed has no room to.
  const double chance = 2 / std::sqrt(count) * std::max(1 - 2 * volume / room, 0.0);
  for (std::size_t axis = 0; axis < 3; ++axis)
    block.doubt[axis] = std::max(0.75 * portable::cbrt(room / count), chance * block.size[axis]);
  return block;
}

/// An even disk has the variance of a block that is the root of three times its radius wide.
bool fills(const Block& block, const Container::Tube& tube, std::size_t axis) {
  return std::abs(block.middle[axis] - tube.center[axis]) +
             0.5 * std::abs(block.size[axis] - std::numbers::sqrt3 * tube.radius) <=
         block.doubt[axis];
}

struct Extent {
  /// 0 if some balls are far outside the even block.
  double length;
  bool has_free_surface;
};

Extent extent_along(std::size_t axis, const Block& block, const Box& centers, const Box& sides) {
  const double middle = block.middle[axis];
  const double half = 0.5 * block.size[axis];
  const double doubt = block.doubt[axis];
  if (std::max(middle - centers.min[axis], centers.max[axis] - middle) > half + 2 * doubt) return {0, true};
  const double below = middle - sides.min[axis];
  const double above = sides.max[axis] - middle;
  const bool reaches_below = std::abs(below - half) <= doubt;
  const bool reaches_above = std::abs(above - half) <= doubt;
  if (reaches_below && reaches_above) return {sides.max[axis] - sides.min[axis], false};
  // A bed's middle is halfway up it, however rough its surface is.
  return {2 * (reaches_below ? below : reaches_above ? above : half), true};
}

}  // namespace

void SolidSpread::add_ball(const Sphere& ball, const PeriodicCell& cell) {
  const double its_volume = ball_mass(ball.radius);
  const Vec3 center = cell.upright(cell.inside_cell(ball.center));
  volume.add(its_volume);
  volume_squared.add(its_volume * its_volume);
  diameter_squared.add(its_volume * 4 * ball.radius * ball.radius);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    first_moment[axis].add(its_volume * center[axis]);
    second_moment[axis].add(its_volume * center[axis] * center[axis]);
  }
  centers = joined(centers, {center, center});
}

void SolidSpread::add(const SolidSpread& other) {
  volume.add(other.volume);
  volume_squared.add(other.volume_squared);
  diameter_squared.add(other.diameter_squared);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    first_moment[axis].add(other.first_moment[axis]);
    second_moment[axis].add(other.second_moment[axis]);
  }
  centers = joined(centers, other.centers);
}

double filled_volume(const SolidSpread& solid, std::span<const walls::MovingWall> walls,
                     const PeriodicCell& cell, Flatness flatness) {
  if (const double volume = flatness.room_of({cell.period(0), cell.period(1), cell.period(2)}); volume > 0)
    return volume;
  if (!std::isnormal(solid.volume_squared.value())) return 0;
  Container container(solid.centers, cell);
  for (const walls::MovingWall& wall : walls) {
    if (wall.is_present()) container.add(wall);
  }
  if (!container.is_plain) return 0;

  const Block block = block_of(solid, cell);
  const std::optional<Container::Tube>& tube = container.tube;
  const bool fills_tube =
      tube && fills(block, *tube, (tube->axis + 1) % 3) && fills(block, *tube, (tube->axis + 2) % 3);
  double volume = fills_tube ? std::numbers::pi * tube->radius * tube->radius : 1;
  int free_axes = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if ((fills_tube && axis != tube->axis) || axis == flatness.axis()) continue;
    const Extent extent = cell.repeats(axis) ? Extent{cell.period(axis), false}
                                             : extent_along(axis, block, solid.centers, container.sides);
    volume *= extent.length;
    free_axes += extent.has_free_surface ? 1 : 0;
  }
  return free_axes <= 1 ? volume : 0;
}

}  // namespace carom::dynamics
