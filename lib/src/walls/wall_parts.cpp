#include "walls/wall_parts.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/frame.hpp"
#include "geometry/plane.hpp"
#include "geometry/shape_limits.hpp"
#include "geometry/shape_math.hpp"
#include "walls/mesh_index.hpp"

namespace carom::walls {
namespace {

ClosestPoint closest_on_face(const Box& box, std::uint32_t face, Vec3 center) {
  Vec3 nearest = nearest_point(box, center);
  nearest[face / 2] = (face % 2 == 0 ? box.min : box.max)[face / 2];
  return closest_at(nearest, center);
}

RimPoints rim_of(std::span<const Vec3> polygon, Vec3 center) {
  RimPoints rim;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const Vec3 next = polygon[(k + 1) % polygon.size()];
    rim.add(next);
    if (next != polygon[k]) rim.add(nearest_on_segment(polygon[k], next, center));
  }
  return rim;
}

Frame frame_of(const Mesh& mesh, const std::string& name) {
  if (!(mesh.scale > 0 && is_length(mesh.scale)))
    throw Error(name + ": scale is " + to_text(mesh.scale) + "; it must be positive and at most 1e150");
  try {
    return Frame::of(mesh.pose);
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
}

}  // namespace

WallParts::WallParts(const WallShape& shape, const std::string& name) {
  std::visit(
      [&](const auto& given) {
        if constexpr (requires { given.closed; }) {
          take(Frustum(given, name));
        } else {
          take(given, name);
        }
      },
      shape);
}

void WallParts::take(const Plane& plane, const std::string& name) {
  shape_ = normalized(plane, name);
  bounds_ = {plane.point, plane.point};
}

void WallParts::take(const Box& box, const std::string& name) {
  check_shape(name, box);
  shape_ = bounds_ = box;
  size_ = 6;
}

void WallParts::take(const Frustum& frustum) {
  shape_ = frustum;
  bounds_ = frustum.bounds();
  size_ = frustum.part_count();
}

void WallParts::take(const Mesh& mesh, const std::string& name) {
  if (mesh.triangles.size() > kMostRows) throw Error(name + ": a mesh has at most 2^32 - 1 triangles");
  const Frame frame = frame_of(mesh, name);
  auto& facets = shape_.emplace<std::vector<Facet>>();
  for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
    Triangle placed = mesh.triangles[k];
    for (Vec3& corner : placed) {
      corner = frame.point_out(mesh.scale * corner);
      if (!is_box({corner, corner})) check_vector(name + ": triangle " + std::to_string(k) + ":", corner);
    }
    if (const auto facet = Facet::of(placed)) facets.push_back(*facet);
  }
  if (facets.empty()) throw Error(name + ": the mesh has no triangle with an area");
  bounds_ = bounds_of(facets.front().corners);
  for (const Facet& facet : facets) bounds_ = joined(bounds_, bounds_of(facet.corners));
  size_ = static_cast<std::uint32_t>(facets.size());
}

double WallParts::rounding() const { return 0x1p-24 * sum_of_sizes(bounds_.max - bounds_.min); }

const MeshIndex& WallParts::index(const parallel::Team& team) const {
  if (!index_) index_ = std::make_shared<const MeshIndex>(std::get<std::vector<Facet>>(shape_), team);
  return *index_;
}

ClosestPoint WallParts::closest_point(std::uint32_t part, Vec3 center) const {
  if (const Plane* flat = plane()) return {flat->normal, height(center, *flat)};
  if (const auto* facets = std::get_if<std::vector<Facet>>(&shape_))
    return (*facets)[part].closest_point(center);
  if (const auto* frustum = std::get_if<Frustum>(&shape_)) return frustum->closest_point(part, center);
  return closest_on_face(bounds_, part, center);
}

RimPoints WallParts::rim_points(std::uint32_t part, Vec3 center) const {
  if (plane() != nullptr) return {};
  if (const auto* facets = std::get_if<std::vector<Facet>>(&shape_))
    return rim_of((*facets)[part].corners, center);
  if (const auto* frustum = std::get_if<Frustum>(&shape_)) return frustum->rim_points(part, center);
  return rim_of(face_of(bounds_, part), center);
}

bool WallParts::holds(std::uint32_t part, Vec3 center, Vec3 point, double tolerance) const {
  if (const auto* frustum = std::get_if<Frustum>(&shape_))
    return frustum->holds(part, center, point, tolerance);
  if (const auto* facets = std::get_if<std::vector<Facet>>(&shape_)) {
    const Facet& facet = (*facets)[part];
    if (std::abs(dot(point - facet.corners[0], facet.normal)) > tolerance) return false;
  }
  return closest_point(part, point).distance <= tolerance;
}

std::array<Vec3, 4> face_of(const Box& box, std::uint32_t face) {
  const std::array<Vec3, 8> corners = corners_of(box);
  const std::size_t axis = face / 2;
  const std::size_t first = std::size_t{face % 2} << axis;
  const std::size_t u = 1U << (axis + 1) % 3;
  const std::size_t v = 1U << (axis + 2) % 3;
  return {corners[first], corners[first + u], corners[first + u + v], corners[first + v]};
}

}  // namespace carom::walls
