#pragma once

#include <vector>

#include "carom/balls.hpp"
#include "carom/ray.hpp"
#include "geometry/vec3_math.hpp"
#include "numeric/random.hpp"

namespace carom::benchmarks {

/// Query k of each kind starts at the same place: near a random ball, by a normal offset of one diameter
/// along each axis. Paths go in random directions.
struct QuerySet {
  QuerySet(const BallView& scene, std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      Random random(1, k);
      const std::size_t row = random.bits() % scene.size();
      const Vec3 start = scene.center(row) + 2 * scene.radius()[row] * random.normal_vector();
      const Vec3 direction = random.normal_vector();
      points.push_back(start);
      balls.push_back({start, scene.radius()[row]});
      rays.push_back({start, direction / length(direction)});
      sweeps.push_back({balls.back(), rays.back().direction, HUGE_VAL});
    }
  }

  std::vector<Vec3> points;
  std::vector<Sphere> balls;
  std::vector<Ray> rays;
  std::vector<Sweep> sweeps;
};

}  // namespace carom::benchmarks
