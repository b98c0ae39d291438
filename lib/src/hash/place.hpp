#pragma once

#include <array>
#include <cstdint>

#include "hash/source.hpp"
#include "hash/tiling.hpp"

namespace carom::hash {

/// Where each member of a block lies: in the tile where its box starts.
template <Shape S>
struct Placement {
  /// Set in `crossed` for a member too large to reside in a tile.
  static constexpr std::int32_t kOversize = 8;

  alignas(64) std::array<std::array<double, kBlockSize>, 3> keys;
  /// In that tile's coordinates.
  alignas(64) std::array<std::array<float, kBlockSize>, kFields<S>> fields;
  /// A bit for each axis on which the box goes on into the next tile.
  alignas(64) std::array<std::int32_t, kBlockSize> crossed;

  TileKey key(std::size_t k) const { return {keys[0][k], keys[1][k], keys[2][k]}; }
};

template <Shape S>
void place(const Block<S>& block, const Tiling& tiling, Placement<S>& placement);

}  // namespace carom::hash
