#include "dynamics/slot_order.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "geometry/contact_rule.hpp"

namespace carom::dynamics {
namespace {

/// A digit's counters fit the L1 cache, and three digits make a Morton key.
constexpr int kRadixBits = 10;
constexpr std::size_t kRadix = std::size_t{1} << kRadixBits;

/// Only the low ten bits of a cell's number are kept, so space repeats every 1,024 cells. Unlike a curve
/// fitted to the bounding box, that loses nothing to a stray ball or to clusters far apart.
std::uint64_t spread_cell(double coordinate) {
  constexpr double kFarthest = 0x1p52;
  auto bits = static_cast<std::uint64_t>(std::clamp(coordinate, -kFarthest, kFarthest) + kFarthest) & 0x3FF;
  bits = (bits | bits << 16) & 0x30000FF;
  bits = (bits | bits << 8) & 0x300F00F;
  bits = (bits | bits << 4) & 0x30C30C3;
  return (bits | bits << 2) & 0x9249249;
}

}  // namespace

template <class KeyOf>
std::span<const Slot> SlotOrder::sort(std::size_t count, const KeyOf& key_of, const parallel::Team& team) {
  keys_.reset(count);
  slots_.reset(count);
  std::atomic<std::uint64_t> varying_bits = 0;
  team.for_each_block(count, kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    const std::uint64_t first_key = key_of(0);
    std::uint64_t varying = 0;
    for (std::size_t slot = begin; slot < end; ++slot) {
      keys_[slot] = key_of(slot);
      slots_[slot] = static_cast<Slot>(slot);
      varying |= keys_[slot] ^ first_key;
    }
    varying_bits |= varying;
  });
  for (int shift = 0; shift < 64; shift += kRadixBits) {
    if ((varying_bits >> shift) % kRadix != 0) sort_by_digit(shift, team);
  }
  return slots_;
}

// One stable pass of a radix sort: each share of the keys counts its digits, and then scatters.
void SlotOrder::sort_by_digit(int shift, const parallel::Team& team) {
  const std::size_t count = keys_.size();
  const std::size_t share_size = std::max(count / team.size() + 1, 4 * kRadix);
  const auto for_each_key = [&](const auto& visit) {
    team.for_each_block(count, share_size, [&](std::size_t begin, std::size_t end, std::size_t) {
      Slot* const places = &places_[begin / share_size * kRadix];
      for (std::size_t k = begin; k < end; ++k) visit(k, places[(keys_[k] >> shift) % kRadix]);
    });
  };
  places_.assign((count / share_size + 1) * kRadix, 0);
  for_each_key([](std::size_t, Slot& tally) { ++tally; });

  Slot next = 0;
  for (std::size_t digit = 0; digit < kRadix; ++digit) {
    for (std::size_t k = digit; k < places_.size(); k += kRadix) next += std::exchange(places_[k], next);
  }

  spare_keys_.reset(count);
  spare_slots_.reset(count);
  for_each_key([&](std::size_t k, Slot& place) {
    spare_keys_[place] = keys_[k];
    spare_slots_[place++] = slots_[k];
  });
  std::swap(keys_, spare_keys_);
  std::swap(slots_, spare_slots_);
}

std::span<const Slot> SlotOrder::by_id(const BallStore& balls, const parallel::Team& team) {
  return sort(balls.size(), [&](std::size_t slot) { return balls.id[slot]; }, team);
}

std::span<const Slot> SlotOrder::by_position(const BallStore& balls, double cell_width,
                                             const parallel::Team& team) {
  const double cells_per_length = 1 / std::max(cell_width, ContactRule::kUnderflow);
  const auto morton_key = [&](std::size_t slot) {
    const Vec3 cell = cells_per_length * balls.sphere[slot].center;
    return spread_cell(cell.x) | spread_cell(cell.y) << 1 | spread_cell(cell.z) << 2;
  };
  return sort(balls.size(), morton_key, team);
}

}  // namespace carom::dynamics
