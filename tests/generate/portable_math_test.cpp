#include "numeric/portable_math.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "numeric/random.hpp"

namespace carom {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

double ulps_from(long double exact, double value) {
  const double size = std::abs(static_cast<double>(exact));
  return static_cast<double>(std::abs(value - exact) / (std::nextafter(size, kInfinity) - size));
}

TEST(PortableMath, AgreesWithTheCLibraryInLongDouble) {
  Random random(1, 0);
  for (int trial = 0; trial < 50'000; ++trial) {
    const double near_one = random.uniform(0.5, 2);
    const double any_size = std::ldexp(near_one, static_cast<int>(random.uniform(-1070, 1023)));
    for (const double x : {near_one, any_size}) {
      ASSERT_LE(ulps_from(std::log(1.0L * x), portable::log(x)), 2) << x;
      ASSERT_LE(ulps_from(std::cbrt(-1.0L * x), portable::cbrt(-x)), 2) << x;
    }
    const double x = random.uniform(-745, 709);
    ASSERT_LE(ulps_from(std::exp(1.0L * x), portable::exp(x)), 2) << x;
    ASSERT_LE(ulps_from(std::pow(1.0L * near_one, x / 50), portable::pow(near_one, x / 50)),
              2 + 3 * std::abs(x / 50 * std::log(near_one)));
  }
}

TEST(PortableMath, HandlesSpecialValues) {
  EXPECT_EQ(portable::exp(0), 1);
  EXPECT_EQ(portable::exp(-kInfinity), 0);
  EXPECT_EQ(portable::exp(1e300), kInfinity);
  EXPECT_EQ(portable::log(1), 0);
  EXPECT_EQ(portable::log(0), -kInfinity);
  EXPECT_EQ(portable::log(kInfinity), kInfinity);
  EXPECT_EQ(portable::cbrt(0), 0);
  EXPECT_EQ(portable::cbrt(-27), -3);
  EXPECT_EQ(portable::pow(0, 0), 1);
  EXPECT_EQ(portable::pow(0, 2), 0);
  EXPECT_TRUE(std::isnan(portable::log(-1)));
  EXPECT_TRUE(std::isnan(portable::exp(std::nan(""))));
}

TEST(PortableMath, TheAngleOfAPointIsTheCLibrarys) {
  for (const double x : {0.0, 1e-300, 0.3, 1.0, 7.0, 1e150}) {
    for (int k = 0; k <= 400; ++k)
      EXPECT_NEAR(portable::atan2(0.02 * k, x), std::atan2(0.02 * k, x), 0x1p-50);
  }
}

}  // namespace
}  // namespace carom
