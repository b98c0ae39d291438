#pragma once

#include <gtest/gtest.h>

#include "carom/world.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {

inline const Wall kFloor{.shape = Plane{{}, {0, 0, 1}}, .name = "floor"};
inline const Fill kFewGrains{Box{{0, 0, 0}, {5, 5, 8}}, {.sizes = UniformSizes{0.4, 0.5}}, 110};

/// For kFewGrains, in a cell that repeats along x and y.
inline WorldOptions bed_options() {
  return {
      .dt = 5e-4,
      .gravity = {0, 0, -10},
      .law = Hertz{},
      .materials = {{.youngs_modulus = 2e5, .restitution = 0.2, .friction = 0.5, .rolling_friction = 0.1}},
      .walls = {kFloor},
      .domain = {.period = {5, 5, 0}},
      .threads = 1};
}

inline Mesh square_plate(double half) {
  return {{{{{-half, -half, 0}, {half, -half, 0}, {half, half, 0}}},
           {{{-half, -half, 0}, {half, half, 0}, {-half, half, 0}}}}};
}

inline double mass_of(const World& world) {
  double mass = 0;
  const Balls balls = world.balls();
  for (const double own : balls.mass) mass += own;
  return mass;
}

template <class Action>
void expect_refusal(const std::string& words, const Action& action) {
  const std::string message = error_message(action);
  EXPECT_NE(message.find(words), std::string::npos) << message;
}

inline void expect_refusal(const std::string& words, const WorldOptions& options) {
  expect_refusal(words, [&] { const World world(options); });
}

}  // namespace carom::test
