#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "carom/carom.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"
#include "numeric/random.hpp"

namespace carom::test {
namespace {

Contacts contact_between(Vec3 a, double radius_a, Vec3 b, double radius_b, Pair pair = {0, 1}) {
  const Balls balls{.x = {a.x, b.x}, .y = {a.y, b.y}, .z = {a.z, b.z}, .radius = {radius_a, radius_b}};
  return contacts_of(balls, {&pair, 1});
}

TEST(Contacts, MatchTheClosedFormAtAnyScale) {
  for (const double scale : {1.0, 1e-170, 1e-300, 1e149}) {
    const Contacts contact =
        contact_between(scale * Vec3{1, 1, 1}, 5 * scale, scale * Vec3{3, 4, 7}, 3 * scale);
    const Vec3 direction = Vec3{2, 3, 6} / 7;
    EXPECT_LT(length(contact.normal[0] - direction), 1e-15) << scale;
    EXPECT_NEAR(contact.depth[0] / scale, 1, 1e-14) << scale;
    EXPECT_LT(length(contact.point[0] / scale - (Vec3{1, 1, 1} + 4.5 * direction)), 1e-14) << scale;
  }
}

TEST(Contacts, StayFiniteAtTheEndsOfTheRange) {
  const Vec3 corner{1e150, 1e150, 1e150};
  const Contacts widest = contact_between(-corner, 1e150, corner, 1e150);
  EXPECT_NEAR(widest.normal[0].y, 1 / std::sqrt(3.0), 1e-15);
  EXPECT_NEAR(widest.depth[0] / 1e150, 2 - 2 * std::sqrt(3.0), 1e-14);
  EXPECT_EQ(widest.point[0], Vec3{});
  EXPECT_EQ(contact_between({}, 1, {0, -5e-324, 0}, 1).normal[0], (Vec3{0, -1, 0}));
}

TEST(Contacts, EqualCentersGetAFixedNormalAndTheirCenter) {
  for (const double scale : {1.0, 1e-170, 1e150}) {
    const Vec3 center = scale * Vec3{1, -0.5, 0.25};
    const Contacts contact = contact_between(center, scale, center, scale / 2);
    EXPECT_EQ(contact.normal[0], (Vec3{1, 0, 0}));
    EXPECT_EQ(contact.depth[0], scale + scale / 2);
    EXPECT_EQ(contact.point[0], center);
    EXPECT_EQ(contact_between(center, scale / 2, center, scale).point[0], center);
    EXPECT_EQ(contact_between(center, scale, center, scale, {1, 0}).normal[0], (Vec3{-1, 0, 0}));
  }
}

TEST(Contacts, AGapHasANegativeDepthAndAPointInItsMiddle) {
  const Contacts contact = contact_between({}, 1, {0, 5, 0}, 2);
  EXPECT_EQ(contact.depth[0], -2);
  EXPECT_EQ(contact.point[0], (Vec3{0, 2, 0}));
}

TEST(Contacts, SwappingTwoBallsKeepsThePointAndNegatesTheNormal) {
  for (std::uint64_t trial = 0; trial < 3000; ++trial) {
    Random random(1, trial);
    const double scale = std::array{1.0, 1e-170, 1e150}[trial % 3];
    const Vec3 a = scale * random.in_unit_cube();
    const Vec3 b = scale * random.in_unit_cube();
    const double radius_a = scale * random.uniform();
    const double radius_b = scale * random.uniform();
    const Contacts forward = contact_between(a, radius_a, b, radius_b);
    const Contacts backward = contact_between(b, radius_b, a, radius_a);
    ASSERT_EQ(forward.point, backward.point);
    ASSERT_EQ(forward.depth, backward.depth);
    ASSERT_EQ(forward.normal[0], -backward.normal[0]);
    if (forward.depth[0] < 0) continue;
    ASSERT_LE(length((forward.point[0] - a) / scale), radius_a / scale + 1e-15);
    ASSERT_LE(length((forward.point[0] - b) / scale), radius_b / scale + 1e-15);
  }
}

TEST(Contacts, FollowTheOrderOfThePairsOnAnyThreadCount) {
  const Balls balls = generate("uniform", 1500);
  const std::vector<Pair> pairs = find_pairs(balls, {.margin = 4 * balls.radius[0]});
  ASSERT_GT(pairs.size(), 5000U);
  const Contacts contacts = contacts_of(balls, pairs, {.threads = 7});
  ASSERT_EQ(contacts.size(), pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    const double distance =
        std::hypot(balls.x[j] - balls.x[i], balls.y[j] - balls.y[i], balls.z[j] - balls.z[i]);
    ASSERT_NEAR(contacts.depth[k], balls.radius[i] + balls.radius[j] - distance, 1e-12);
  }
  EXPECT_EQ(contacts.point, contacts_of(balls, pairs, {.threads = 1}).point);
  EXPECT_EQ(contacts_of({}, {}).size(), 0U);
}

TEST(Contacts, NameWhatTheyRefuse) {
  EXPECT_EQ(error_message([] { contact_between({}, 1, {}, 1, {0, 2}); }),
            "pair 0 names row 2, but there are 2 balls");
  EXPECT_EQ(error_message([] { contact_between({}, 1, {}, 1, {1, 1}); }), "pair 0 names row 1 twice");
  EXPECT_TRUE(error_message([] { contact_between({}, 1, {0, NAN, 0}, 1); }).starts_with("ball 1: y is nan"));
}

TEST(Contacts, UseAndReportTheNearestPeriodicImage) {
  const std::vector<double> x{0.25, 22.5};
  const std::vector<double> y{0, 8};
  const std::vector<Pair> pairs{{0, 1}};
  const SearchOptions options{.domain = {.period = {10, 8, 0}, .xy = 3}};
  const BallView balls{x, y, 0, 0.5};
  for (const Contacts& contacts :
       {contacts_of(balls, pairs, options), contacts_between(balls, balls, pairs, options)}) {
    EXPECT_EQ(contacts.image[0], (Image{-2, -1, 0}));
    EXPECT_EQ(contacts.normal[0], (Vec3{-1, 0, 0}));
    EXPECT_EQ(contacts.depth[0], 0.25);
    EXPECT_EQ(contacts.point[0], (Vec3{-0.125, 0, 0}));
  }
}

}  // namespace
}  // namespace carom::test
