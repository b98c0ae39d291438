#pragma once

#include "numeric/digits.hpp"

namespace carom {

/// A sum of up to 2^31 doubles that does not depend on their order or grouping, in a seventeenth of the
/// memory of an ExactSum. It keeps only the three digits of base 2^32 that the largest term reaches (after
/// Demmel and Nguyen), so each term is cut by less than the last place of that one.
class BinnedSum {
 public:
  void add(double term) {
    const TermDigits split(term);
    add(split.digits, split.place);
  }
  void add(const BinnedSum& other) { add(other.digits_, other.lowest_); }

  double value() const {
    const auto [low, middle, high] = digits_;
    return std::ldexp((0x1p32 * static_cast<double>(high) + static_cast<double>(middle)) * 0x1p32 +
                          static_cast<double>(low),
                      TermDigits::kBits * static_cast<int>(lowest_) + TermDigits::kUnitExponent);
  }

 private:
  using Digits = std::array<std::int64_t, 3>;

  /// Nothing is carried, or what is dropped would depend on the order.
  static Digits without_lowest(const Digits& digits, std::uint64_t count) {
    const auto [low, middle, high] = digits;
    const auto when = [=](std::uint64_t wanted, std::int64_t digit) {
      return digit & -static_cast<std::int64_t>(count == wanted);
    };
    return {when(0, low) | when(1, middle) | when(2, high), when(0, middle) | when(1, high), when(0, high)};
  }

  void add(const Digits& digits, std::uint64_t lowest) {
    if (lowest > lowest_) [[unlikely]] {
      digits_ = without_lowest(digits_, lowest - lowest_);
      lowest_ = lowest;
    }
    const Digits kept = without_lowest(digits, lowest_ - lowest);
    for (std::size_t k = 0; k < kept.size(); ++k) digits_[k] += kept[k];
  }

  Digits digits_{};
  /// The place of the first digit, counted from 2^-1074.
  std::uint64_t lowest_ = 0;
};

}  // namespace carom
