#pragma once

#include <optional>
#include <span>

#include "carom/vec3.hpp"

namespace carom::dynamics {

/// The slope of a rough surface, given as points about one unit apart whose z is the height. It is that of
/// the plane, ridge or cone that best fits its flanks, which leave out the lowest and the highest fifth. A
/// valley and a crater do as well. None for too few points.
std::optional<double> slope_of_flanks(std::span<const Vec3> surface);

}  // namespace carom::dynamics
