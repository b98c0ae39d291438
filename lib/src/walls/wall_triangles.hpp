#pragma once

#include <vector>

#include "carom/wall.hpp"

namespace carom {

/// Triangles that show a wall where it is at `time`: none once it is gone, and of a plane the part near
/// `view`. Throws Error if the wall is not valid.
std::vector<Triangle> triangles_of(const Wall& wall, double time, const Box& view);

}  // namespace carom
