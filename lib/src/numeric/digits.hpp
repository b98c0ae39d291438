#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace carom {

/// A double as three signed digits of base 2^32, lowest first.
struct TermDigits {
  static constexpr int kBits = 32;
  static constexpr std::uint64_t kMask = 0xFFFFFFFF;
  /// Of a digit in place 0.
  static constexpr int kUnitExponent = -1074;

  explicit TermDigits(double term) {
    constexpr int kFractionBits = 52;
    const auto bits = std::bit_cast<std::uint64_t>(std::abs(term));
    const std::uint64_t position = std::max<std::uint64_t>(bits >> kFractionBits, 1) - 1;
    const std::uint64_t significand = bits - (position << kFractionBits);
    const std::uint64_t shift = position % kBits;
    const std::uint64_t upper = significand >> (kBits - shift);
    const std::int64_t sign = term < 0 ? -1 : 1;
    const auto digit = [=](std::uint64_t part) { return sign * static_cast<std::int64_t>(part & kMask); };
    digits = {digit(significand << shift), digit(upper), digit(upper >> kBits)};
    place = position / kBits;
  }

  std::array<std::int64_t, 3> digits;
  /// Of the lowest.
  std::uint64_t place;
};

}  // namespace carom
