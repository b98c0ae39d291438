#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "dynamics/gas.hpp"
#include "error_message.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {

inline double energy_of(const World& world) {
  const Measures all = world.measure();
  return all.kinetic_energy + all.rotational_energy + all.gravitational_energy + all.elastic_energy;
}

/// A closed mesh with sharp edges and spikes. Every point of it can be seen from the origin, and none is
/// closer than half of `size`.
inline Mesh star(double size, std::uint64_t seed) {
  Random random(seed, 0);
  std::array<Vec3, 6> tips{};
  for (std::size_t k = 0; k < 6; ++k) tips[k][k / 2] = (k % 2 == 0 ? size : -size) * random.uniform(1, 1.5);
  Mesh mesh;
  for (std::size_t octant = 0; octant < 8; ++octant) {
    const Triangle face{tips[octant & 1], tips[2 + (octant >> 1 & 1)], tips[4 + (octant >> 2)]};
    const Vec3 spike = (random.uniform(0.9, 2.5) / 3) * (face[0] + face[1] + face[2]);
    for (std::size_t k = 0; k < 3; ++k) mesh.triangles.push_back({face[k], face[(k + 1) % 3], spike});
  }
  return mesh;
}

/// Whether a point lies in one of the tetrahedra from the origin to the triangles.
inline bool is_in_star(Vec3 point, const Mesh& mesh) {
  return std::ranges::any_of(mesh.triangles, [&](const Triangle& corners) {
    const auto& [a, b, c] = corners;
    const Vec3 weights =
        Vec3{dot(point, cross(b, c)), dot(point, cross(c, a)), dot(point, cross(a, b))} / dot(a, cross(b, c));
    return std::min({weights.x, weights.y, weights.z}) >= 0 && weights.x + weights.y + weights.z < 1;
  });
}

template <class IsInside>
std::size_t count_outside(const World& world, const IsInside& is_inside) {
  const WorldView balls = world.view();
  std::size_t count = 0;
  for (std::size_t row = 0; row < balls.size(); ++row) count += is_inside(balls.center(row)) ? 0 : 1;
  return count;
}

inline Vec3 center_of(const World& world, std::size_t row) { return center_of(world.balls(), row); }
inline Vec3 velocity_of(const World& world, std::size_t row) { return velocity_of(world.balls(), row); }

inline const Plane kFloor{{}, {0, 0, 1}};

}  // namespace carom::test
