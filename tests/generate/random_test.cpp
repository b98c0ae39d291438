#include "numeric/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "generate/permutation.hpp"

namespace carom {
namespace {

constexpr int kSamples = 100'000;

/// The mean over the streams of consecutive ids, which is how balls use them.
template <class Draw>
double mean_over_streams(Draw draw) {
  double sum = 0;
  for (int id = 0; id < kSamples; ++id) sum += draw(Random(7, id));
  return sum / kSamples;
}

// Each tolerance is about five standard errors.

TEST(Random, UniformNumbersAreEvenAndIndependent) {
  EXPECT_NEAR(mean_over_streams([](Random random) { return random.uniform(2, 4); }), 3, 0.01);
  const auto volume = [](Random random) {
    const Vec3 corner = random.in_unit_cube();
    return corner.x * corner.y * corner.z;
  };
  EXPECT_NEAR(mean_over_streams(volume), 0.125, 0.0025);
}

TEST(Random, NormalNumbersHaveTheMomentsOfAGaussian) {
  const auto moment = [](int power) {
    return mean_over_streams([=](Random random) { return std::pow(random.normal(), power); });
  };
  EXPECT_NEAR(moment(1), 0, 0.016);
  EXPECT_NEAR(moment(2), 1, 0.023);
  EXPECT_NEAR(moment(4), 3, 0.16);
}

TEST(Permutation, TakesEachValueOnce) {
  for (const std::size_t count : {1, 2, 3, 4, 5, 255, 256, 257, 10'000}) {
    const Permutation order(count, Random(1, count));
    std::vector<int> visits(count);
    for (std::size_t place = 0; place < count; ++place) ++visits.at(order[place]);
    EXPECT_EQ(std::ranges::count(visits, 1), count);
  }
}

TEST(Permutation, PutsNeighborsAsFarApartAsChanceWould) {
  const Permutation order(kSamples, Random(1, 0));
  double distance = 0;
  for (int place = 1; place < kSamples; ++place) {
    distance += std::abs(static_cast<double>(order[place]) - static_cast<double>(order[place - 1]));
  }
  EXPECT_NEAR(distance / kSamples / kSamples, 1.0 / 3, 0.005);
}

}  // namespace
}  // namespace carom
