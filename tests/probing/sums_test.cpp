#include <gtest/gtest.h>

#include "numeric/binned_sum.hpp"
#include "numeric/exact_sum.hpp"
#include "numeric/least_squares.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

TEST(BinnedSum, HasTheSameBitsInAnyOrderAndGroupingAndIsNearTheExactSum) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Scatter random(seed);
    const double largest = random.log_between(1e-290, 1e290);
    std::vector<double> terms(1 + random.below(300));
    for (double& term : terms)
      term = random.between(-1, 1) * largest * random.log_between(seed % 2 == 0 ? 1e-50 : 0.1, 1);
    ExactSum exact;
    BinnedSum forward;
    for (const double term : terms) forward.add(term);
    for (const double term : terms) exact.add(term);
    EXPECT_NEAR(forward.value(), exact.value(), 0x1p-51 * largest * static_cast<double>(terms.size()));
    std::ranges::sort(terms);
    std::array<BinnedSum, 5> parts;
    for (const double term : terms) parts[random.below(parts.size())].add(term);
    BinnedSum joined;
    for (const BinnedSum& part : parts) joined.add(part);
    EXPECT_EQ(joined.value(), forward.value()) << seed;
  }
}

TEST(LeastSquares, FindsCoefficientsAndResidualsAndPassesOverAPredictorThatRepeats) {
  LeastSquares<4> squares;
  for (const auto& [x, noise] : {std::pair(0.0, 1.0), {1, -1}, {2, -1}, {3, 1}})
    squares.add({1, x, 2 * x + 1, 5 - 3 * x + noise});
  squares.fit(3);
  EXPECT_NEAR(squares.sums[0][3], 5, 1e-12);
  EXPECT_NEAR(squares.sums[1][3], -3, 1e-12);
  EXPECT_EQ(squares.sums[2][3], 0);
  EXPECT_NEAR(squares.sums[3][3], 4, 1e-12);
}

}  // namespace
}  // namespace carom::test
