#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "carom/vec3.hpp"
#include "hash/member.hpp"

namespace carom::hash {

/// A tile's index on each axis.
using TileIndex = std::array<std::uint32_t, 3>;

/// The three indices in one word.
using TileKey = std::uint64_t;
inline constexpr unsigned kIndexBits = 21;

constexpr TileKey to_key(TileIndex index) {
  return index[0] | TileKey{index[1]} << kIndexBits | TileKey{index[2]} << (2 * kIndexBits);
}

constexpr std::uint32_t index_on(TileKey key, std::size_t axis) {
  return (key >> (axis * kIndexBits)) % (1U << kIndexBits);
}

/// What to add to a key for the next tile on each axis whose bit is set in `axes`.
constexpr TileKey key_step(unsigned axes) { return to_key({axes & 1, axes >> 1 & 1, axes >> 2}); }

/// Equal tiles in a window, two million wide, around the middle of the members.
struct Tiling {
  /// Keeps tile borders off the round coordinates where people put sheets and floors.
  static constexpr double kShift = 0.37;
  /// A member whose size is more than this share of a tile's width only visits tiles. Smaller ones meet at
  /// most two on an axis, even where x + size rounds coarsely.
  static constexpr double kLargestResident = 1.0 / 8;
  /// Index 0 and this one stand for all that lies outside the window. No tile has them.
  static constexpr std::uint32_t kRim = (1U << kIndexBits) - 1;
  static constexpr std::uint32_t kMiddle = 1U << (kIndexBits - 1);

  /// Powers of two, so that scaling is exact however far a ball is from the origin.
  Vec3 width;
  Vec3 per_width;
  /// The length that is 1 in a tile's own coordinates. For balls it is the same on all axes.
  Vec3 unit;
  /// How many tiles from the origin the window's middle is.
  Vec3 middle;
  /// Marks the members that only visit these tiles. None of them has it beforehand.
  Flags visitor = kVisitor;

  double tiles_from_origin(double x, std::size_t axis) const {
    return std::floor(x * per_width[axis] + kShift);
  }

  /// Never decreases as `x` grows, so two boxes that overlap share an index whatever the rounding.
  std::uint32_t index(double x, std::size_t axis) const {
    return static_cast<std::uint32_t>(
        std::clamp<double>(tiles_from_origin(x, axis) - middle[axis] + kMiddle, 0, kRim));
  }

  /// Where a tile's own coordinates are 0.
  double origin(TileKey key, std::size_t axis) const {
    return (static_cast<double>(index_on(key, axis)) - kMiddle + middle[axis]) * width[axis];
  }

  bool is_finer_than(const Tiling& other) const {
    return width.x / other.width.x * (width.y / other.width.y) * (width.z / other.width.z) < 1;
  }
};

}  // namespace carom::hash
