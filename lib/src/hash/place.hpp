#pragma once

#include <array>
#include <cstdint>

#include "hash/source.hpp"
#include "hash/tiling.hpp"

namespace carom::hash {

/// Where each member of a block lies: in the tile where its box starts.
template <Shape S>
struct Placement {
  /// 0, which no tile has, for a member too large to reside in a tile.
  alignas(64) std::array<TileKey, kBlockSize> keys;
  /// The first four fields in that tile's coordinates, and a box's other two.
  alignas(64) std::array<std::array<float, 4>, kBlockSize> fields;
  alignas(64) std::array<std::array<float, 2>, kBlockSize> more_fields;
  /// A bit for each axis on which the box goes on into the next tile.
  alignas(64) std::array<std::int32_t, kBlockSize> crossed;
  /// The members with any such bit.
  std::array<std::uint32_t, kBlockSize> crossing;
  std::size_t crossing_count;
};

template <Shape S>
void place(const Block<S>& block, const Tiling& tiling, Placement<S>& placement);

}  // namespace carom::hash
