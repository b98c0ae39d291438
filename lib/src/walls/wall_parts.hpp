#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "carom/wall.hpp"
#include "geometry/facet.hpp"
#include "walls/frustum.hpp"

namespace carom::parallel {
class Team;
}

namespace carom::walls {

class MeshIndex;

/// A wall's shape before it moves, as parts that each have one nearest point: faces, lids or triangles.
class WallParts {
 public:
  using Shape = std::variant<Plane, Box, Frustum, std::vector<Facet>>;

  /// Throws Error as "<name>: ...".
  WallParts(const WallShape& shape, const std::string& name);

  std::uint32_t size() const { return size_; }
  /// A plane is solid all the way down, so behind it the distance is negative.
  ClosestPoint closest_point(std::uint32_t part, Vec3 center) const;
  /// These two are of a part as the ball at `center` sees it. A plane holds all that is behind it.
  RimPoints rim_points(std::uint32_t part, Vec3 center) const;
  bool holds(std::uint32_t part, Vec3 center, Vec3 point, double tolerance) const;

  const Shape& shape() const { return shape_; }
  /// With a normal of unit length. Null for any other shape.
  const Plane* plane() const { return std::get_if<Plane>(&shape_); }
  /// Of a plane, just its point.
  const Box& bounds() const { return bounds_; }
  bool is_mesh() const { return std::holds_alternative<std::vector<Facet>>(shape_); }
  /// What rounding may take from a distance to it. A sliver's normal and a large angle are less exact than
  /// coordinates are.
  double rounding() const;
  /// Of a mesh. The first call builds it, and must be alone.
  const MeshIndex& index(const parallel::Team& team) const;
  /// Null unless it is a mesh, and that has been called.
  const MeshIndex* index() const { return index_.get(); }

 private:
  void take(const Plane& plane, const std::string& name);
  void take(const Box& box, const std::string& name);
  void take(const Frustum& frustum);
  void take(const Mesh& mesh, const std::string& name);

  Shape shape_;
  std::uint32_t size_ = 1;
  Box bounds_;
  mutable std::shared_ptr<const MeshIndex> index_;
};

/// The corners of one of a box's six faces, in their order around it.
std::array<Vec3, 4> face_of(const Box& box, std::uint32_t face);

}  // namespace carom::walls
