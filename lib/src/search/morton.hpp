#pragma once

#include <algorithm>
#include <cstdint>

#include "geometry/contact_rule.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom {

/// A Morton curve through cells, along which neighbors in space are mostly close.
///
/// Only the low ten bits of a cell's number are kept, so space repeats every 1,024 cells. Unlike a curve
/// fitted to the bounding box, that loses nothing to a stray ball or to clusters far apart.
class MortonCurve {
 public:
  MortonCurve(double cell_width, const PeriodicCell& cell)
      : cells_per_length_(1 / std::max(cell_width, ContactRule::kUnderflow)), cell_(cell) {}

  std::uint64_t key(Vec3 center) const {
    const Vec3 place = cells_per_length_ * cell_.inside_cell(center);
    return spread(place.x) | spread(place.y) << 1 | spread(place.z) << 2;
  }

 private:
  static std::uint64_t spread(double coordinate) {
    constexpr double kFarthest = 0x1p52;
    auto bits = static_cast<std::uint64_t>(std::clamp(coordinate, -kFarthest, kFarthest) + kFarthest) & 0x3FF;
    bits = (bits | bits << 16) & 0x30000FF;
    bits = (bits | bits << 8) & 0x300F00F;
    bits = (bits | bits << 4) & 0x30C30C3;
    return (bits | bits << 2) & 0x9249249;
  }

  double cells_per_length_;
  const PeriodicCell& cell_;
};

}  // namespace carom
