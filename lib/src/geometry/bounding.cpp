#include <string>

#include "carom/error.hpp"
#include "carom/shapes.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/float_mode.hpp"

namespace carom {
namespace {

BallView checked_points(const Column& x, const Column& y, const Column& z) {
  const BallView points(x, y, z, 0.0);
  if (points.size() == 0) throw Error("there are no points to bound");
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Vec3 point = points.center(row);
    if (!is_point(point)) check_vector("point " + std::to_string(row) + ":", point);
  }
  return points;
}

Box box_of_points(const BallView& points) {
  Box box{points.center(0), points.center(0)};
  for (std::size_t row = 1; row < points.size(); ++row)
    box = joined(box, {points.center(row), points.center(row)});
  return box;
}

Vec3 farthest_point(const BallView& points, Vec3 from) {
  Vec3 farthest = from;
  double greatest = 0;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Vec3 offset = points.center(row) - from;
    if (dot(offset, offset) <= greatest) continue;
    greatest = dot(offset, offset);
    farthest = points.center(row);
  }
  return farthest;
}

/// Ritter's method: span two distant points, then stretch just enough to take in each point that is left out.
Vec3 ritter_center(const BallView& points) {
  const Vec3 one = farthest_point(points, points.center(0));
  const Vec3 other = farthest_point(points, one);
  Sphere ball{0.5 * (one + other), 0.5 * length(other - one)};
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Vec3 offset = points.center(row) - ball.center;
    const double distance = length(offset);
    if (distance <= ball.radius) continue;
    const double growth = 0.5 * (distance - ball.radius);
    ball = {ball.center + (growth / distance) * offset, ball.radius + growth};
  }
  return ball.center;
}

/// The rule is monotonic in the squared distance, so a ball that touches the farthest point touches all.
Sphere ball_about(Vec3 center, const BallView& points) {
  const Vec3 farthest = farthest_point(points, center);
  Sphere ball{center, length(farthest - center)};
  while (!touch(kPlainRule, ball, Sphere{farthest, 0})) ball.radius = std::nextafter(ball.radius, HUGE_VAL);
  return ball;
}

}  // namespace

Box bounding_box(const Column& x, const Column& y, const Column& z) {
  const parallel::StandardFloatMode mode;
  return box_of_points(checked_points(x, y, z));
}

Sphere bounding_ball(const Column& x, const Column& y, const Column& z) {
  const parallel::StandardFloatMode mode;
  const BallView points = checked_points(x, y, z);
  // The box's middle is the best center for a symmetric set, where Ritter's method drifts.
  const Sphere symmetric = ball_about(middle(box_of_points(points)), points);
  const Sphere stretched = ball_about(ritter_center(points), points);
  return stretched.radius < symmetric.radius ? stretched : symmetric;
}

Box bounding_box(std::span<const Vec3> points) {
  return bounding_box({points, &Vec3::x}, {points, &Vec3::y}, {points, &Vec3::z});
}

Sphere bounding_ball(std::span<const Vec3> points) {
  return bounding_ball({points, &Vec3::x}, {points, &Vec3::y}, {points, &Vec3::z});
}

}  // namespace carom
