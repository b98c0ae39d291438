#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hash/tiling.hpp"

namespace carom::hash {

/// Numbers the tiles that exist, from 1 up, so that empty space costs nothing.
class TileTable {
  struct Slot {
    TileKey key;
    std::uint32_t tile;
  };

 public:
  static constexpr std::uint32_t kMissing = 0;

  /// Looks tiles up. A copy of it stays in registers, where the table's members would be read again after
  /// every store.
  class Finder {
   public:
    std::uint32_t operator()(TileKey key) const { return slots_[slot_of(key)].tile; }

   private:
    friend class TileTable;

    /// Where `key` is, or else the empty slot where it would go.
    std::size_t slot_of(TileKey key) const {
      std::size_t slot = key * 0x9E3779B97F4A7C15 >> shift_;
      while (slots_[slot].key != key && slots_[slot].tile != kMissing) [[unlikely]]
        slot = (slot + 1) & mask_;
      return slot;
    }

    const Slot* slots_ = nullptr;
    std::size_t mask_ = 0;
    std::size_t shift_ = 0;
  };

  /// Leaves only tile 0, which stands for every key that has not been added.
  void clear();

  std::uint32_t add(TileKey key) {
    const std::uint32_t tile = finder_(key);
    return tile != kMissing ? tile : add_new(key);
  }

  Finder finder() const { return finder_; }

  /// One more than the highest tile number.
  std::size_t size() const { return keys_.size(); }
  TileKey key(std::size_t tile) const { return keys_[tile]; }

 private:
  std::uint32_t add_new(TileKey key);
  void rebuild(std::size_t slots);

  std::vector<TileKey> keys_;
  std::vector<Slot> slots_;
  Finder finder_;
};

}  // namespace carom::hash
