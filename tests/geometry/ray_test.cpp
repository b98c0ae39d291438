#include "carom/ray.hpp"

#include <gtest/gtest.h>

#include "error_message.hpp"
#include "query/flight.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

constexpr Box kCube{{-1, -1, -1}, {1, 1, 1}};
constexpr Sphere kGlobe{{0, 0, 0}, 1};

double distance_to(const Sphere& ball, Vec3 point) {
  return std::max(0.0, length(point - ball.center) - ball.radius);
}

double distance_to(const Box& box, Vec3 point) {
  Vec3 gap;
  for (std::size_t k = 0; k < 3; ++k) gap[k] = std::max({box.min[k] - point[k], point[k] - box.max[k], 0.0});
  return length(gap);
}

/// The distance to a convex solid is convex in time: find its least, then bisect for the first touch.
template <class Solid>
std::optional<double> time_by_bisection(const Sweep& sweep, const Solid& solid) {
  const auto gap = [&](double time) { return distance_to(solid, sweep.ball.center + time * sweep.velocity); };
  double low = 0;
  double high = sweep.duration;
  for (int round = 0; round < 100; ++round) {
    const double third = (high - low) / 3;
    if (gap(low + third) <= gap(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  high = std::min(high + 1e-12, sweep.duration);
  if (gap(high) > sweep.ball.radius) return std::nullopt;
  low = 0;
  for (int round = 0; round < 60; ++round) {
    const double time = (low + high) / 2;
    (gap(time) <= sweep.ball.radius ? high : low) = time;
  }
  return high;
}

template <class Solid>
bool check_against_bisection(const Sweep& sweep, const Solid& solid) {
  const auto hit = first_hit(sweep, solid);
  const auto time = time_by_bisection(sweep, solid);
  EXPECT_EQ(hit.has_value(), time.has_value());
  if (!hit || !time) return false;
  EXPECT_NEAR(hit->time, *time, 1e-9);
  EXPECT_NEAR(length(hit->normal), 1, 1e-14);
  EXPECT_LT(distance_to(solid, hit->point), 1e-12);
  if (hit->time == 0) return true;
  const Vec3 center = sweep.ball.center + hit->time * sweep.velocity;
  EXPECT_LT(length(hit->point + sweep.ball.radius * hit->normal - center), 1e-9);
  EXPECT_NEAR(distance_to(solid, hit->point + hit->normal), 1, 1e-9);
  return true;
}

TEST(Sweep, AgreesWithBisection) {
  Scatter scatter(3);
  int hits = 0;
  for (int trial = 0; trial < 6000 && !HasFailure(); ++trial) {
    Sweep sweep{{scatter.in_cube({-3, -3, -3}, 6), trial % 3 == 0 ? 0 : scatter.between(0, 1.5)}};
    sweep.velocity = scatter.between(0.5, 2) * (scatter.in_cube({-2, -2, -2}, 4) - sweep.ball.center);
    for (int k = 0; k < trial % 4 - 1; ++k) sweep.velocity[scatter.below(3)] = 0;
    const Box box{scatter.in_cube({-1.5, -1.5, -1.5}, 1.5), scatter.in_cube({}, 1.5)};
    hits += check_against_bisection(sweep, box);
    hits += check_against_bisection(sweep, Sphere{box.min, box.max.x});
  }
  EXPECT_GT(hits, 2000);
}

TEST(Sweep, RoundsTheEdgesAndCornersOfABox) {
  const auto edge = first_hit(Sweep{{{-9, 4, 0}, 5}, {1, 0, 0}, 9}, kCube);
  EXPECT_EQ(edge, (Hit{4, {-1, 1, 0}, {-0.8, 0.6, 0}}));
  const auto corner = first_hit(Sweep{{{-9, 3, 3}, 3}, {1, 0, 0}, 9}, kCube);
  EXPECT_EQ(corner, (Hit{7, {-1, 1, 1}, {-1 / 3.0, 2 / 3.0, 2 / 3.0}}));
  EXPECT_FALSE(first_hit(Sweep{{{-9, 1.8, 1.8}, 1}, {20, 0, 0}}, kCube));
}

TEST(Sweep, CannotPassThroughASheet) {
  const auto hit = first_hit(Sweep{{{-1e9, 0, 0}, 1e-30}, {2e9, 0, 0}}, Box{{0, -1, -1}, {0, 1, 1}});
  EXPECT_EQ(hit, (Hit{0.5, {}, {-1, 0, 0}}));
}

TEST(Ray, CountsAGraze) {
  const double above = std::nextafter(1.0, 2.0);
  EXPECT_EQ(first_hit(Ray{{-6, 1, 0}, {3, 0, 0}}, kGlobe), (Hit{2, {0, 1, 0}, {0, 1, 0}}));
  EXPECT_FALSE(first_hit(Ray{{-6, above, 0}, {3, 0, 0}}, kGlobe));
  EXPECT_EQ(first_hit(Ray{{-7, 1, 1}, {3, 0, 0}}, kCube), (Hit{2, {-1, 1, 1}, {-1, 0, 0}}));
  EXPECT_FALSE(first_hit(Ray{{-7, above, 1}, {3, 0, 0}}, kCube));
  EXPECT_TRUE(first_hit(Ray{{-4, -6, 0}, {3, 7, 0}}, kCube));
  EXPECT_EQ(first_hit(Ray{{-2, 0, 0}, {1, 0, 0}}, Sphere{}), (Hit{2, {}, {-1, 0, 0}}));
}

TEST(Ray, IncludesItsEnd) {
  EXPECT_EQ(first_hit(segment({-4, 0, 0}, {-1, 0, 0}), kGlobe), (Hit{1, {-1, 0, 0}, {-1, 0, 0}}));
  EXPECT_FALSE(first_hit(segment({-4, 0, 0}, {-1.001, 0, 0}), kGlobe));
  EXPECT_FALSE(first_hit(segment({-4, 0, 0}, {-1.001, 0, 0}), kCube));
}

TEST(Ray, HitsAtOnceFromInside) {
  const Hit expected{0, {0, -0.5, 0}, {0, -1, 0}};
  for (const Vec3 direction : {Vec3{}, Vec3{0, -1, 0}, Vec3{1, 2, 3}}) {
    EXPECT_EQ(first_hit(Ray{{0, -0.5, 0}, direction}, kGlobe), expected);
    EXPECT_EQ(first_hit(Ray{{0, -0.5, 0}, direction}, kCube), expected);
  }
  EXPECT_FALSE(first_hit(Ray{{2, 0, 0}, {}}, kGlobe));
  EXPECT_FALSE(first_hit(Ray{{2, 0, 0}, {}}, kCube));
}

TEST(Ray, KeepsItsDigitsFromFarAwayAndAtAnySpeed) {
  for (const double distance : {1e9, 1e20, 1e150}) {
    for (const double speed : {1e-150, 3.0, 1e150}) {
      const auto hit = first_hit(Ray{{-distance, 0.6, 0}, {speed, 0, 0}}, kGlobe);
      ASSERT_TRUE(hit);
      EXPECT_NEAR(hit->time * speed / (distance - 0.8), 1, 1e-15);
      EXPECT_LT(length(hit->point - Vec3{-0.8, 0.6, 0}), 1e-15);
      EXPECT_FALSE(first_hit(Ray{{-distance, 1.0000001, 0}, {speed, 0, 0}}, kGlobe));
    }
  }
}

TEST(Ray, RefusesNumbersOutOfRange) {
  EXPECT_EQ(error_message([] { first_hit(Ray{{}, {0, 0, INFINITY}}, kCube); }),
            "ray: direction z is inf; it must be finite and at most 1e150 in size");
  EXPECT_EQ(error_message([] { first_hit(Sweep{{}, {}, -1}, kCube); }),
            "sweep: duration is -1; it must be 0 or more");
}

TEST(Flight, NeverPrunesAHit) {
  Scatter scatter(4);
  int hits = 0;
  for (int trial = 0; trial < 50000; ++trial) {
    const double radius = trial % 2 == 0 ? 0 : scatter.log_between(1e-18, 10);
    const Vec3 start = scatter.log_between(1, 1e17) * scatter.direction();
    Vec3 aim;
    aim[scatter.below(3)] = 1 + radius;
    const Flight flight(Sweep{{start, radius}, aim - start, 1});
    for (const auto& hit : {flight.hit(kGlobe), flight.hit(kCube)}) {
      if (!hit) continue;
      ++hits;
      ASSERT_LE(flight.earliest(kCube).value_or(INFINITY), hit->time) << "trial " << trial;
    }
  }
  EXPECT_GT(hits, 10000);
}

}  // namespace
}  // namespace carom::test
