#include "numeric/exact_sum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "numeric/digits.hpp"

namespace carom {
namespace {

constexpr int kDigitBits = TermDigits::kBits;
/// Each term adds less than 2^32 to a digit, so even two sums of this many leave it far from overflow.
constexpr std::uint32_t kMostTermsBetweenCarries = 1U << 28;

/// Rounds digits that are all in [0, 2^32).
double nearest_double(std::span<const std::int64_t> digits) {
  while (digits.size() > 2 && digits.back() == 0) digits = digits.first(digits.size() - 1);
  const std::size_t below = digits.size() - 2;
  auto leading =
      static_cast<std::uint64_t>(digits[below + 1]) << kDigitBits | static_cast<std::uint64_t>(digits[below]);
  int exponent = TermDigits::kUnitExponent + kDigitBits * static_cast<int>(below);
  if (below > 0) {
    const int room = std::countl_zero(leading);
    const std::uint64_t next = static_cast<std::uint64_t>(digits[below - 1]) << room;
    const bool inexact = (next & TermDigits::kMask) != 0 ||
                         std::ranges::any_of(digits.first(below - 1), [](auto digit) { return digit != 0; });
    // The lowest of 64 bits stands for all that follow, which is enough to round to 53.
    leading = leading << room | next >> kDigitBits | (inexact ? 1 : 0);
    exponent -= room;
  }
  return std::ldexp(static_cast<double>(leading), exponent);
}

}  // namespace

void ExactSum::add(double term) {
  if (!std::isfinite(term)) {
    not_finite_ += term;
    return;
  }
  const TermDigits split(term);
  for (std::size_t k = 0; k < split.digits.size(); ++k) digits_[split.place + k] += split.digits[k];
  if (++terms_since_carry_ == kMostTermsBetweenCarries) carry();
}

void ExactSum::add(const ExactSum& other) {
  for (std::size_t k = 0; k < digits_.size(); ++k) digits_[k] += other.digits_[k];
  not_finite_ += other.not_finite_;
  carry();
}

// Leaves every digit in [0, 2^32) but the highest, which takes the sign.
void ExactSum::carry() {
  for (std::size_t k = 0; k + 1 < digits_.size(); ++k) {
    digits_[k + 1] += digits_[k] >> kDigitBits;
    digits_[k] &= static_cast<std::int64_t>(TermDigits::kMask);
  }
  terms_since_carry_ = 0;
}

double ExactSum::value() const {
  if (not_finite_ != 0) return not_finite_;
  ExactSum sum = *this;
  sum.carry();
  if (sum.digits_.back() >= 0) return nearest_double(sum.digits_);
  for (std::int64_t& digit : sum.digits_) digit = -digit;
  sum.carry();
  return -nearest_double(sum.digits_);
}

std::vector<double> ExactSum::terms() const {
  std::vector<double> terms;
  ExactSum rest = *this;
  for (double term = value(); term != 0; term = rest.value()) {
    terms.push_back(term);
    if (!std::isfinite(term)) break;
    rest.add(-term);
  }
  return terms;
}

}  // namespace carom
