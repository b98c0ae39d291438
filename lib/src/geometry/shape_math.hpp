#pragma once

#include <algorithm>
#include <cmath>

#include "carom/shapes.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/vec3_math.hpp"

namespace carom {

inline double largest_component(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

inline Vec3 middle(const Box& box) { return 0.5 * (box.min + box.max); }

inline Vec3 nearest_point(const Box& box, Vec3 to) {
  return {std::clamp(to.x, box.min.x, box.max.x), std::clamp(to.y, box.min.y, box.max.y),
          std::clamp(to.z, box.min.z, box.max.z)};
}

/// The least box that holds both.
inline Box joined(const Box& a, const Box& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

inline Box grown(const Box& box, Vec3 by) { return {box.min - by, box.max + by}; }
inline Box grown(const Box& box, double by) { return grown(box, Vec3{by, by, by}); }

inline bool touch(const ContactRule& rule, const Sphere& a, const Sphere& b) {
  return rule.touch(a.center, a.radius, b.center, b.radius);
}

inline bool touch(const ContactRule& rule, const Box& box, const Sphere& ball) {
  return rule.touch(nearest_point(box, ball.center), 0, ball.center, ball.radius);
}

}  // namespace carom
