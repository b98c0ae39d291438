#include "numeric/exact_sum.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "numeric/random.hpp"

namespace carom::test {
namespace {

double exact_sum(const std::vector<double>& terms) {
  ExactSum sum;
  for (const double term : terms) sum.add(term);
  return sum.value();
}

double with_exponent(Random& random, int exponent) { return std::ldexp(random.uniform(-1, 1), exponent); }

TEST(ExactSum, RoundsTwoTermsAsIeeeAdditionDoes) {
  Random random(3, 0);
  for (int trial = 0; trial < 20000; ++trial) {
    const int exponent = static_cast<int>(random.uniform(-1080, 1024));
    const double a = with_exponent(random, exponent);
    const double b = with_exponent(random, exponent - trial % 70);
    ASSERT_EQ(exact_sum({a, b}), a + b) << a << " + " << b;
  }
}

TEST(ExactSum, LosesNothingToCancellationOrGrouping) {
  Random random(4, 0);
  ExactSum terms;
  ExactSum opposites;
  terms.add(-5e-324);
  for (int exponent = -1000; exponent <= 1024; ++exponent) {
    const double term = with_exponent(random, exponent);
    terms.add(term);
    opposites.add(-term);
  }
  terms.add(opposites);
  EXPECT_EQ(terms.value(), -5e-324);
}

TEST(ExactSum, ATinyTermBreaksATie) {
  EXPECT_EQ(exact_sum({1, 0x1p-53}), 1);
  EXPECT_EQ(exact_sum({1, 0x1p-53, 1e-300}), 1 + 0x1p-52);
}

TEST(ExactSum, OverflowsOnlyIfTheTotalDoes) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(exact_sum({}), 0);
  EXPECT_EQ(exact_sum({kLargest, kLargest, -kLargest}), kLargest);
  EXPECT_EQ(exact_sum({kLargest, kLargest}), kInfinity);
  EXPECT_TRUE(std::isnan(exact_sum({kInfinity, 1, -kInfinity})));
}

}  // namespace
}  // namespace carom::test
