#include <gtest/gtest.h>

#include "carom/carom.h"
#include "guest/jobs.hpp"

namespace carom::test {
namespace {

carom_options options_with_size(std::uint64_t size) {
  carom_options options{};
  options.size = size;
  return options;
}

TEST(CInterface, FindsThePairsOfBruteForceAndSurvivesBadInput) {
  Balls balls = generate("graded", 2000);
  const auto column = [](const std::vector<double>& numbers) { return carom_column{numbers.data(), 8, 0}; };
  const carom_balls view{balls.size(), column(balls.x), column(balls.y), {}, {balls.radius.data(), 0, 0}};
  carom_options options = options_with_size(sizeof options);
  options.margin = 0.1;
  carom_detector* detector = nullptr;
  ASSERT_EQ(carom_detector_create(&options, &detector, nullptr), CAROM_OK);

  const double kept = std::exchange(balls.y[17], NAN);
  const carom_pair* pairs = nullptr;
  std::uint64_t count = 0;
  carom_error error;
  EXPECT_EQ(carom_detector_pairs(detector, &view, &pairs, &count, &error), CAROM_REFUSED);
  EXPECT_TRUE(std::string(error.message).starts_with("ball 17: y is nan"));
  EXPECT_EQ(carom_detector_count(detector, nullptr, &count, &error), CAROM_REFUSED);
  EXPECT_STREQ(error.message, "balls is NULL");

  balls.y[17] = kept;
  const auto expected =
      find_pairs({balls.x, balls.y, 0.0, balls.radius[0]}, {.method = Method::brute, .margin = 0.1});
  EXPECT_EQ(carom_detector_pairs(detector, &view, &pairs, &count, &error), CAROM_OK);
  EXPECT_EQ(digest({reinterpret_cast<const Pair*>(pairs), count}), digest(expected));
  EXPECT_EQ(carom_detector_count_between(detector, &view, &view, &count, &error), CAROM_OK);
  EXPECT_EQ(count, 2 * expected.size() + balls.size());
  carom_detector_destroy(detector);
}

TEST(CInterface, TakesALaterReleasesOptionsUnlessANewOneIsSet) {
  struct {
    carom_options known = options_with_size(sizeof known + sizeof(double));
    double later = 0;
  } options;
  carom_neighbor_list* list = nullptr;
  EXPECT_EQ(carom_neighbor_list_create(&options.known, &list, nullptr), CAROM_OK);
  carom_neighbor_list_destroy(list);
  options.later = 1;
  EXPECT_EQ(carom_neighbor_list_create(&options.known, &list, nullptr), CAROM_REFUSED);
  options.known.size = 0;
  EXPECT_EQ(carom_neighbor_list_create(&options.known, &list, nullptr), CAROM_REFUSED);
  EXPECT_EQ(list, nullptr);
}

}  // namespace
}  // namespace carom::test
