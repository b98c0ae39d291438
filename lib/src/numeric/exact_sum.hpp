#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace carom {

/// A sum of doubles that is rounded only once, at the end, and so does not depend on their order or grouping.
/// It is one integer, wide enough for the whole range of double (Kulisch's accumulator).
class ExactSum {
 public:
  void add(double term);
  void add(const ExactSum& other);

  /// The nearest double, ties to even. Infinities and NaNs among the terms act as in IEEE addition.
  double value() const;
  /// A few doubles, largest first, that add up to the sum exactly.
  std::vector<double> terms() const;

 private:
  void carry();

  /// Digits of base 2^32, lowest first, in units of 2^-1074. Their upper halves hold carries until carry().
  std::array<std::int64_t, 68> digits_{};
  std::uint32_t terms_since_carry_ = 0;
  double not_finite_ = 0;
};

}  // namespace carom
