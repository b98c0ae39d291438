#pragma once

#include <span>

#include "geometry/flatness.hpp"
#include "walls/moving_wall.hpp"

namespace carom::walls {

/// What the stress of a wall's servo acts on now: the area that it gives, or that of its plane inside the
/// other planes, the periodic cell, or one box or cylinder. In a flat scene that is a length. 0 if it holds
/// no stress. Throws Error if that is unclear.
double servo_area(std::span<const MovingWall> walls, std::size_t number, const PeriodicCell& cell,
                  Flatness flatness);

}  // namespace carom::walls
