#include "hash/tile_table.hpp"

#include <bit>

namespace carom::hash {
namespace {

/// Each collision is a mispredicted branch for every ball of its tile, so the table is kept nearly empty.
constexpr std::size_t kSlotsPerTile = 8;
constexpr std::size_t kFewestSlots = 128;

}  // namespace

void TileTable::clear() {
  // The next use mostly has as many tiles, and then need not grow.
  const std::size_t slots = std::bit_ceil(keys_.size() * kSlotsPerTile);
  keys_.assign(1, 0);
  rebuild(std::max(slots, kFewestSlots));
}

std::uint32_t TileTable::add_new(TileKey key) {
  if (keys_.size() * kSlotsPerTile > slots_.size()) rebuild(4 * slots_.size());
  const auto tile = static_cast<std::uint32_t>(keys_.size());
  keys_.push_back(key);
  slots_[finder_.slot_of(key)] = {key, tile};
  return tile;
}

void TileTable::rebuild(std::size_t slots) {
  slots_.assign(slots, {0, kMissing});
  finder_.slots_ = slots_.data();
  finder_.mask_ = slots - 1;
  finder_.shift_ = 64 - std::countr_zero(slots);
  for (std::uint32_t tile = 1; tile < keys_.size(); ++tile)
    slots_[finder_.slot_of(keys_[tile])] = {keys_[tile], tile};
}

}  // namespace carom::hash
