#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "numeric/random.hpp"

namespace carom {

/// A random order of 0 to `count` - 1. Unlike a shuffle it needs no memory, and any place can be read alone.
class Permutation {
 public:
  Permutation(std::uint64_t count, Random random)
      : count_(count), mask_(std::bit_ceil(count) - 1), shift_(std::popcount(mask_) / 2 + 1) {
    for (Round& round : rounds_) round = {.factor = random.bits() | 1, .offset = random.bits()};
  }

  /// `place` must be below `count`.
  std::uint64_t operator[](std::uint64_t place) const {
    // Following the cycle until it is back in range keeps the map one to one (Black and Rogaway, 2002).
    std::uint64_t value = scramble(place);
    while (value >= count_) value = scramble(value);
    return value;
  }

 private:
  struct Round {
    std::uint64_t factor;
    std::uint64_t offset;
  };

  /// One to one on the numbers up to the mask, because each factor is odd.
  std::uint64_t scramble(std::uint64_t value) const {
    for (const Round& round : rounds_) {
      value = (value * round.factor + round.offset) & mask_;
      value ^= value >> shift_;
    }
    return value;
  }

  std::uint64_t count_;
  std::uint64_t mask_;
  int shift_;
  std::array<Round, 4> rounds_{};
};

}  // namespace carom
