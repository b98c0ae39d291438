#pragma once

#include <array>
#include <cstddef>

namespace carom {

/// The sums of the products of `kCount` variables, from which some are fitted to the first few.
template <std::size_t kCount>
struct LeastSquares {
  using Values = std::array<double, kCount>;

  std::array<Values, kCount> sums{};

  void add(const Values& values) {
    for (std::size_t i = 0; i < kCount; ++i) {
      for (std::size_t j = 0; j < kCount; ++j) sums[i][j] += values[i] * values[j];
    }
  }

  /// Afterwards sums[k][j] is the coefficient of the predictor k in the variable j, and sums[i][j] of two
  /// other variables is the sum of the products of their residuals. A predictor that the earlier ones
  /// determine gets coefficients of 0.
  void fit(std::size_t predictors) {
    constexpr double kLeastNews = 1e-9;
    const std::array<Values, kCount> given = sums;
    for (std::size_t k = 0; k < predictors; ++k) {
      const double pivot = sums[k][k];
      for (double& sum : sums[k]) sum = pivot > kLeastNews * given[k][k] ? sum / pivot : 0;
      for (std::size_t i = 0; i < kCount; ++i) {
        const double share = i == k ? 0 : sums[i][k];
        for (std::size_t j = 0; j < kCount; ++j) sums[i][j] -= share * sums[k][j];
      }
    }
  }
};

}  // namespace carom
