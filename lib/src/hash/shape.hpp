#pragma once

#include <array>
#include <cstddef>

#include "hash/member.hpp"

namespace carom::hash {

/// The hash knows a shape by its center and its size: one radius, or a half-width on each axis.
enum class Shape : unsigned char { ball, box };

template <Shape S>
inline constexpr std::size_t kSizes = S == Shape::ball ? 1 : 3;

/// A shape is a row of fields: x, y, z and then its sizes.
template <Shape S>
inline constexpr std::size_t kFields = 3 + kSizes<S>;

/// The field that says how far a shape reaches along an axis.
template <Shape S>
constexpr std::size_t size_field(std::size_t axis) {
  return S == Shape::ball ? 3 : 3 + axis;
}

/// A member in one tile, in that tile's coordinates, where the whole tile is at most one unit wide.
template <Shape S>
struct Copy {
  std::array<float, kFields<S>> fields;
  Member member;
};

/// Bounds the error of a float distance or overlap between two copies that are no larger than their tile.
/// Coordinates are below 1, so each is off by at most 2^-24, their difference by 2^-23 and its length by
/// under 2^-22. Sizes, sums and squares add under 2^-22 of the reach, and unflagged blur 2^-25.
inline constexpr float kSlack = 0x1p-20F;

/// A member whose size was padded by more than this, in tile units, is flagged kBlurred.
inline constexpr double kNegligibleBlur = 0x1p-26;

}  // namespace carom::hash
