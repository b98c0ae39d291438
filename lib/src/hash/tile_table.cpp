#include "hash/tile_table.hpp"

namespace carom::hash {
namespace {

/// Each collision is a mispredicted branch for every ball of its tile, so the table is kept nearly empty.
constexpr std::size_t kSlotsPerTile = 16;
constexpr std::size_t kFewestSlots = 256;

}  // namespace

void TileTable::clear() {
  keys_.assign(1, {0.5, 0.5, 0.5});  // No tile has a fraction for a key.
  rebuild(kFewestSlots);
}

std::uint32_t TileTable::add_new(const TileKey& key) {
  if (keys_.size() * kSlotsPerTile > slots_.size()) rebuild(4 * slots_.size());
  keys_.push_back(key);
  return slots_[slot_of(key)] = static_cast<std::uint32_t>(keys_.size() - 1);
}

void TileTable::rebuild(std::size_t slots) {
  slots_.assign(slots, kMissing);
  shift_ = 64 - std::countr_zero(slots);
  for (std::uint32_t tile = 1; tile < keys_.size(); ++tile) slots_[slot_of(keys_[tile])] = tile;
}

}  // namespace carom::hash
