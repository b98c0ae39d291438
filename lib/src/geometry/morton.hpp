#pragma once

#include <algorithm>
#include <cstdint>

#include "geometry/contact_rule.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom {

/// The low ten bits of each, in turns.
inline std::uint32_t interleaved(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const auto spread = [](std::uint32_t bits) {
    bits &= 0x3FF;
    bits = (bits | bits << 16) & 0x30000FF;
    bits = (bits | bits << 8) & 0x300F00F;
    bits = (bits | bits << 4) & 0x30C30C3;
    return (bits | bits << 2) & 0x9249249;
  };
  return spread(x) | spread(y) << 1 | spread(z) << 2;
}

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
    return interleaved(cell_at(place.x), cell_at(place.y), cell_at(place.z));
  }

 private:
  static std::uint32_t cell_at(double coordinate) {
    constexpr double kFarthest = 0x1p52;
    return static_cast<std::uint32_t>(
        static_cast<std::int64_t>(std::clamp(coordinate, -kFarthest, kFarthest) + kFarthest));
  }

  double cells_per_length_;
  const PeriodicCell& cell_;
};

}  // namespace carom
