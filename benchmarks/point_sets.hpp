#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "carom/ball_view.hpp"

namespace carom::benchmarks {

using Point = std::array<float, 3>;

/// A unit lattice whose points are each moved by up to 0.25 along each axis. `cube` and `pool` are in
/// spatial_order, and `shuffled` is the cube in no order. The pool is some ten points deep, under waves, and
/// a hundredth of its points are spray that goes a hundred times as high.
std::vector<Point> point_set(std::string_view name, std::size_t count);

BallView view_of(std::span<const Point> points);

}  // namespace carom::benchmarks
