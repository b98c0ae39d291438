#include "walls/wall_triangles.hpp"

#include <algorithm>

#include "geometry/plane.hpp"
#include "geometry/shape_math.hpp"
#include "numeric/portable_math.hpp"

namespace carom::walls {
namespace {

void add_fan(const Polygon& convex, std::vector<Triangle>& triangles) {
  for (std::size_t k = 2; k < convex.size(); ++k) triangles.push_back({convex[0], convex[k - 1], convex[k]});
}

/// Where a plane cuts the view, once that has been stretched to reach it.
Polygon piece_near(const Plane& plane, Box view) {
  Vec3 nearest = std::ranges::min(corners_of(view), {}, [&](Vec3 corner) { return height(corner, plane); });
  nearest -= height(nearest, plane) * plane.normal;
  if (std::ranges::all_of(corners_of(view), [&](Vec3 corner) { return height(corner, plane) > 0; }))
    view = joined(view, {nearest, nearest});
  const double size = length(view.max - view.min);
  if (size == 0) return {};
  view = grown(view, 1e-3 * size);
  const Vec3 u = (2 * size) * perpendicular_to(plane.normal);
  const Vec3 v = cross(plane.normal, u);
  Polygon piece{nearest - u - v, nearest + u - v, nearest + u + v, nearest - u + v};
  for (const Wall& side : box_walls(view)) piece = clipped(piece, std::get<Plane>(side.shape));
  return piece;
}

void add_box(const Box& box, std::vector<Polygon>& faces) {
  for (std::uint32_t face = 0; face < 6; ++face) {
    const std::array<Vec3, 4> corners = face_of(box, face);
    faces.emplace_back(corners.begin(), corners.end());
  }
}

void add_frustum(const Frustum& frustum, std::vector<Polygon>& faces) {
  constexpr std::size_t kSides = 64;
  const Cone& cone = frustum.cone();
  const double widest = std::max(cone.from_radius, cone.to_radius);
  Polygon from, to;
  for (std::size_t k = 0; k < kSides; ++k) {
    const auto [sine, cosine] = portable::sin_cos(static_cast<double>(k) / kSides);
    from.push_back(frustum.point_at((cone.from_radius / widest) * Vec3{cosine, sine, 0}));
    to.push_back(frustum.point_at((cone.to_radius / widest) * Vec3{cosine, sine, 0} + Vec3{0, 0, 1}));
  }
  for (std::size_t k = 0; k < kSides; ++k)
    faces.push_back({from[k], from[(k + 1) % kSides], to[(k + 1) % kSides], to[k]});
  if (cone.closed) faces.insert(faces.end(), {from, to});
}

std::vector<Polygon> faces_at_home(const WallParts& parts) {
  std::vector<Polygon> faces;
  if (const auto* box = std::get_if<Box>(&parts.shape())) add_box(*box, faces);
  if (const auto* frustum = std::get_if<Frustum>(&parts.shape())) add_frustum(*frustum, faces);
  return faces;
}

}  // namespace

Polygon clipped(const Polygon& convex, const Plane& plane) {
  Polygon above;
  for (std::size_t k = 0; k < convex.size(); ++k) {
    const Vec3 from = convex[k];
    const Vec3 to = convex[(k + 1) % convex.size()];
    const double start = height(from, plane);
    const double end = height(to, plane);
    if (start >= 0) above.push_back(from);
    if ((start >= 0) != (end >= 0)) above.push_back(from + (start / (start - end)) * (to - from));
  }
  return above;
}

std::optional<Plane> plane_of(const PlacedWall& wall) {
  const Plane* const plane = wall.parts->plane();
  if (plane == nullptr) return std::nullopt;
  return Plane{wall.place.point_out(plane->point), wall.place.direction_out(plane->normal)};
}

std::vector<Polygon> faces_of(const PlacedWall& wall, const Box& view) {
  if (const std::optional<Plane> plane = plane_of(wall)) return {piece_near(*plane, view)};
  std::vector<Polygon> faces = faces_at_home(*wall.parts);
  for (Polygon& face : faces) {
    for (Vec3& corner : face) corner = wall.place.point_out(corner);
  }
  return faces;
}

std::vector<Triangle> triangles_of(const WallParts& parts) {
  std::vector<Triangle> triangles;
  for (const Polygon& face : faces_at_home(parts)) add_fan(face, triangles);
  if (const auto* facets = std::get_if<std::vector<Facet>>(&parts.shape())) {
    for (const Facet& facet : *facets) triangles.push_back(facet.corners);
  }
  return triangles;
}

std::vector<Triangle> triangles_of(const PlacedWall& wall, const Box& view) {
  std::vector<Triangle> triangles = triangles_of(*wall.parts);
  for (Triangle& triangle : triangles)
    triangle = moved(triangle, [&](Vec3 corner) { return wall.place.point_out(corner); });
  if (const std::optional<Plane> plane = plane_of(wall)) add_fan(piece_near(*plane, view), triangles);
  return triangles;
}

}  // namespace carom::walls
