#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/frame.hpp"
#include "walls/wall_parts.hpp"

namespace carom::walls {

/// A wall's shape, and what takes it to where it is.
struct PlacedWall {
  std::shared_ptr<const WallParts> parts;
  Frame place;
};

/// Convex, with its corners in their order around it.
using Polygon = std::vector<Vec3>;

/// None for any other shape.
std::optional<Plane> plane_of(const PlacedWall& wall);

/// A cylinder or a cone gets 64 sides, and a plane has one face near `view`. None for a mesh.
std::vector<Polygon> faces_of(const PlacedWall& wall, const Box& view);

/// Those faces, or a mesh's own triangles.
std::vector<Triangle> triangles_of(const PlacedWall& wall, const Box& view);
/// Before the wall has moved. None for a plane.
std::vector<Triangle> triangles_of(const WallParts& parts);

/// The part that is above a plane.
Polygon clipped(const Polygon& convex, const Plane& plane);

}  // namespace carom::walls
