#pragma once

#include <memory>
#include <vector>

#include "geometry/frame.hpp"
#include "walls/wall_parts.hpp"

namespace carom::walls {

/// A wall's shape, and what takes it to where it is.
struct PlacedWall {
  std::shared_ptr<const WallParts> parts;
  Frame place;
};

/// None for a plane. A cylinder or a cone gets 64 sides.
std::vector<Triangle> triangles_of(const WallParts& parts);
/// Of a plane, the part near `view`.
std::vector<Triangle> triangles_of(const PlacedWall& wall, const Box& view);

/// The part of a convex polygon that is above a plane.
std::vector<Vec3> clipped(const std::vector<Vec3>& convex, const Plane& plane);

}  // namespace carom::walls
