#pragma once

#include <vector>

#include "dynamics/gas.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {

/// The reflect law in a box, with no lists, slots or threads: the reference for World.
class PlainWorld {
 public:
  /// `balls` are by ascending id, with every column filled, and no two share a center.
  PlainWorld(const Balls& balls, const WorldOptions& options) : options_(options) {
    for (std::size_t row = 0; row < balls.size(); ++row) {
      balls_.push_back({.center = center_of(balls, row),
                        .radius = balls.radius[row],
                        .velocity = velocity_of(balls, row),
                        .frozen = balls.frozen[row] != 0});
    }
  }

  void step() {
    const Vec3 half_kick = (0.5 * options_.dt) * options_.gravity;
    for (Ball& ball : balls_) {
      if (ball.frozen) continue;
      ball.velocity += half_kick;
      ball.center += options_.dt * ball.velocity;
      ball.velocity += half_kick;
    }
    const std::vector<Ball> before = balls_;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (before[i].frozen) continue;
      for (std::size_t j = 0; j < before.size(); ++j) {
        if (j != i) collide(before[i], before[j], balls_[i].velocity);
      }
      for (const Wall& wall : options_.walls) bounce(balls_[i], std::get<Plane>(wall.shape));
    }
  }

  const std::vector<Ball>& balls() const { return balls_; }

 private:
  static void mirror(Vec3& velocity, Vec3 normal) { velocity -= (2 * dot(velocity, normal)) * normal; }

  static void collide(const Ball& self, const Ball& other, Vec3& velocity) {
    const Vec3 offset = other.center - self.center;
    const double reach = self.radius + other.radius;
    if (dot(offset, offset) >= reach * reach) return;
    const Vec3 normal = offset / length(offset);
    if (dot(other.velocity - self.velocity, normal) < 0) mirror(velocity, normal);
  }

  static void bounce(Ball& ball, const Plane& plane) {
    if (dot(ball.center - plane.point, plane.normal) >= ball.radius) return;
    if (dot(ball.velocity, plane.normal) < 0) mirror(ball.velocity, plane.normal);
  }

  WorldOptions options_;
  std::vector<Ball> balls_;
};

}  // namespace carom::test
