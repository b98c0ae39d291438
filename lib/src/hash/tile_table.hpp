#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace carom::hash {

/// A tile's place on each axis. Whole numbers, but too large for any integer type far from the origin.
using TileKey = std::array<double, 3>;

/// The next tile on each axis whose bit is set in `axes`.
inline TileKey stepped(const TileKey& key, unsigned axes) {
  return {key[0] + (axes & 1), key[1] + (axes >> 1 & 1), key[2] + (axes >> 2)};
}

/// Calls `visit` with each subset of the bits of `axes`, from all of them down to none.
template <class Visit>
void for_each_subset(unsigned axes, const Visit& visit) {
  for (unsigned subset = axes; subset != 0; subset = (subset - 1) & axes) visit(subset);
  visit(0U);
}

/// Numbers the tiles that exist, from 1 up, so that empty space costs nothing.
class TileTable {
 public:
  static constexpr std::uint32_t kMissing = 0;

  /// Leaves only tile 0, which stands for every key that has not been added.
  void clear();

  std::uint32_t add(const TileKey& key) {
    const std::uint32_t tile = find(key);
    return tile != kMissing ? tile : add_new(key);
  }

  std::uint32_t find(const TileKey& key) const { return slots_[slot_of(key)]; }

  /// One more than the highest tile number.
  std::size_t size() const { return keys_.size(); }
  const TileKey& key(std::size_t tile) const { return keys_[tile]; }

 private:
  static std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }

  /// Where `key` is, or else the empty slot where it would go.
  std::size_t slot_of(const TileKey& key) const {
    // A small whole number differs only in a double's top bits, which a product cannot spread unless they
    // are moved down first.
    const std::uint64_t hash = std::rotl(bits(key[0]), 32) * 0x9E3779B97F4A7C15 +
                               std::rotl(bits(key[1]), 32) * 0xBF58476D1CE4E5B9 +
                               std::rotl(bits(key[2]), 32) * 0x94D049BB133111EB;
    for (std::size_t slot = hash >> shift_;; slot = (slot + 1) & (slots_.size() - 1)) {
      const TileKey& held = keys_[slots_[slot]];
      const std::uint64_t difference =
          (bits(held[0]) ^ bits(key[0])) | (bits(held[1]) ^ bits(key[1])) | (bits(held[2]) ^ bits(key[2]));
      if (difference == 0) [[likely]]
        return slot;
      if (slots_[slot] == kMissing) return slot;
    }
  }

  std::uint32_t add_new(const TileKey& key);
  void rebuild(std::size_t slots);

  std::vector<TileKey> keys_;
  std::vector<std::uint32_t> slots_;
  int shift_ = 0;
};

}  // namespace carom::hash
