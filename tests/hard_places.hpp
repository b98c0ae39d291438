// Where to put balls so that a search is most likely to go wrong.
#pragma once

#include <cmath>

#include "hash/tiling.hpp"
#include "scatter.hpp"

namespace carom::test {

/// A partner for the last ball, within a few ulps of touching it.
inline void add_grazing_partner(Scatter& scene, double radius, double margin) {
  const BallView balls = scene.balls;
  const std::size_t last = balls.size() - 1;
  Vec3 direction = scene.direction();
  if (scene.below(2) == 0) (direction = {})[scene.below(3)] = scene.below(2) == 0 ? 1 : -1;
  Vec3 center = balls.center(last);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    center[axis] += direction[axis] * (balls.radius()[last] + radius + margin);
    if (const std::size_t nudge = scene.below(3); nudge > 0) {
      center[axis] = std::nextafter(center[axis], nudge == 1 ? HUGE_VAL : -HUGE_VAL);
    }
  }
  scene.add(center, radius);
}

/// A clump so dense that its tile is searched again, up against where a tile `width` wide ends. A few balls
/// reach over into a tile that no sample is likely to find, and each of those has a larger partner.
inline void add_clump_at_border(Scatter& scene, std::size_t count, double width, double radius) {
  const double side = 2.4 * radius * std::cbrt(static_cast<double>(count));
  const Vec3 corner{(8 - hash::Tiling::kShift) * width, scene.between(20, 30) * width,
                    scene.between(20, 30) * width};
  scene.add_cloud(count, {corner.x - side - radius, corner.y, corner.z}, radius);
  for (int stray = 0; stray < 2; ++stray)
    scene.add(scene.in_cube({corner.x - width / 4, corner.y, corner.z}, width / 10), radius);
  for (int k = 0; k < 4; ++k) {
    Vec3 center = scene.in_cube(corner, side);
    center.x = corner.x - scene.between(0, radius);
    scene.add(center, radius);
    scene.add({center.x - 9 * radius, center.y, center.z}, 8.5 * radius);
  }
}

inline Domain random_domain(Scatter& random, double least_period, double most_period) {
  Domain domain;
  const std::size_t axes = 1 + random.below(7);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if ((axes >> axis & 1) != 0) domain.period[axis] = random.log_between(least_period, most_period);
  }
  if (random.below(2) == 0) {
    for (double* tilt : {&domain.xy, &domain.xz, &domain.yz})
      *tilt = least_period * random.between(-0.7, 0.7);
  }
  return domain;
}

/// `center` moved by up to `most` of each edge.
inline Vec3 random_image(Scatter& random, Vec3 center, const Domain& domain, double most) {
  const auto count = [&](double period) { return period > 0 ? std::round(random.between(-most, most)) : 0; };
  const Vec3 n{count(domain.period.x), count(domain.period.y), count(domain.period.z)};
  return {center.x + n.x * domain.period.x + n.y * domain.xy + n.z * domain.xz,
          center.y + n.y * domain.period.y + n.z * domain.yz, center.z + n.z * domain.period.z};
}

}  // namespace carom::test
