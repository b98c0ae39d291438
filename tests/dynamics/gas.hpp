#pragma once

#include "carom/world.hpp"
#include "numeric/random.hpp"

namespace carom::test {

/// A crowd of unequal, overlapping balls in a cube of edge `edge`. Some are frozen, and ids ignore rows.
inline Balls gas(std::size_t count, double edge) {
  Balls balls;
  for (std::size_t row = 0; row < count; ++row) {
    Random random(7, row);
    for (auto* column : {&balls.x, &balls.y, &balls.z}) column->push_back(random.uniform(0, edge));
    for (auto* column : {&balls.vx, &balls.vy, &balls.vz}) column->push_back(random.uniform(-1, 1));
    balls.radius.push_back(row % 100 == 0 ? 1.5 : random.uniform(0.2, 0.5));
    balls.frozen.push_back(row % 17 == 3 ? 1 : 0);
    balls.id.push_back(random.bits());
  }
  return balls;
}

inline WorldOptions gas_options(double edge) {
  return {
      .dt = 0.02, .gravity = {0, -1, 0.25}, .law = Reflect{}, .walls = box_walls({{}, {edge, edge, edge}})};
}

inline World world_of(const Balls& balls, const WorldOptions& options) {
  World world(options);
  world.add(balls);
  return world;
}

inline Vec3 center_of(const Balls& balls, std::size_t row) { return BallView(balls).center(row); }

inline Vec3 velocity_of(const Balls& balls, std::size_t row) {
  return {balls.vx[row], balls.vy[row], balls.vz[row]};
}

}  // namespace carom::test
