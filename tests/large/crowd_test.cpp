#include <gtest/gtest.h>

#include <vector>

#include "carom/detector.hpp"
#include "carom/error.hpp"

namespace carom {
namespace {

TEST(Crowd, IsCountedPast32BitsButNotListed) {
  const std::vector<double> zeros(65'537);
  const BallView crowd{zeros, 0, 0, 0.5};
  Detector detector;
  EXPECT_EQ(detector.count(crowd), 2'147'516'416U);
  EXPECT_THROW(detector.pairs(crowd), Error);
}

}  // namespace
}  // namespace carom
