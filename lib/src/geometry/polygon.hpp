#pragma once

#include <vector>

#include "carom/wall.hpp"

namespace carom {

/// Adds triangles that cover a polygon, which may be concave and slightly bent. Returns false if none can,
/// since its sides cross.
bool triangulate(std::vector<Vec3> corners, std::vector<Triangle>& triangles);

}  // namespace carom
