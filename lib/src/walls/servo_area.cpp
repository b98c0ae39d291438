#include "walls/servo_area.hpp"

#include <algorithm>
#include <numbers>

#include "carom/error.hpp"
#include "geometry/plane.hpp"
#include "geometry/shape_math.hpp"

namespace carom::walls {
namespace {

Plane placed(const Plane& home, const MovingWall& wall) {
  return {wall.point_out(home.point), wall.direction_out(home.normal)};
}

/// Of the part of `face` that is above all `sides`, and within one period. Infinite if it has no end.
double area_within(const Plane& face, std::span<const Plane> sides, std::vector<Vec3> edges) {
  double size = 0;
  for (const Plane& side : sides) size = std::max(size, length(side.point - face.point));
  const double far = size > 0 ? 0x1p12 * size : 1;
  const std::size_t periodic = edges.size();
  if (periodic == 0) edges.push_back(far * perpendicular_to(face.normal));
  if (periodic < 2) edges.push_back((far / length(edges[0])) * cross(face.normal, edges[0]));
  const Vec3 u = 0.5 * edges[0];
  const Vec3 v = 0.5 * edges[1];
  std::vector<Vec3> piece{-u - v, u - v, u + v, v - u};
  for (const Plane& side : sides) {
    if (!are_parallel(side.normal, face.normal))
      piece = clipped(piece, {side.point - face.point, side.normal});
  }
  Vec3 twice_area;
  for (std::size_t k = 0; k < piece.size(); ++k) {
    for (std::size_t open = periodic; open < 2; ++open) {
      if (std::abs(dot(piece[k], edges[open])) > 0.49 * far * far) return HUGE_VAL;
    }
    twice_area += cross(piece[k], piece[(k + 1) % piece.size()]);
  }
  return 0.5 * length(twice_area);
}

/// Across a box or a cylinder whose sides lie along `normal`.
std::optional<double> cross_section(const MovingWall& wall, Vec3 normal) {
  const Vec3 along = wall.direction_home(normal);
  if (const auto* frustum = std::get_if<Frustum>(&wall.parts().shape())) {
    const Cone& cone = frustum->cone();
    if (cone.from_radius == cone.to_radius && are_parallel(cone.to - cone.from, along))
      return std::numbers::pi * cone.from_radius * cone.from_radius;
  }
  const auto* box = std::get_if<Box>(&wall.parts().shape());
  if (box == nullptr || largest_component(along) < 1 - 1e-12) return std::nullopt;
  const auto [x, y, z] = box->max - box->min;
  return dot({y * z, z * x, x * y}, sizes_of(along));
}

}  // namespace

double servo_area(std::span<const MovingWall> walls, std::size_t number, const PeriodicCell& cell,
                  Flatness flatness) {
  const MovingWall& own = walls[number];
  const std::optional<Servo>& servo = own.response()->servo();
  if (!servo || !servo->stress || !own.is_present()) return 0;
  if (servo->area) return *servo->area;
  const Plane face = placed(*own.parts().plane(), own);
  std::vector<Plane> sides;
  std::vector<double> tubes;
  for (const MovingWall& wall : walls) {
    if (!wall.is_present()) continue;
    if (const Plane* plane = wall.parts().plane()) sides.push_back(placed(*plane, wall));
    if (const std::optional<double> area = cross_section(wall, face.normal)) tubes.push_back(*area);
  }
  std::vector<Vec3> edges;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cell.repeats(axis)) edges.push_back(cell.edge(axis));
  }
  if (flatness.is_flat()) edges.push_back(flatness.normal());
  const double area = area_within(face, sides, edges);
  if (area < HUGE_VAL && tubes.empty()) return area;
  if (area == HUGE_VAL && tubes.size() == 1 && edges.empty()) return tubes.front();
  throw Error("wall " + std::to_string(number) +
              ": the other walls do not show what area its servo's stress acts on; give the servo an area, "
              "or a force");
}

}  // namespace carom::walls
