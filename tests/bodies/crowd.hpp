#pragma once

#include <map>
#include <vector>

#include "bodies/body.hpp"
#include "carom/bodies.hpp"
#include "scatter.hpp"

namespace carom::test {

/// The rotation formula for quaternions, which shares nothing with the library's matrix.
inline Vec3 placed(const Pose& pose, Vec3 point) {
  const Vec3 u{pose.rotation.x, pose.rotation.y, pose.rotation.z};
  const double w = pose.rotation.w;
  return pose.position + point + (2 / (w * w + dot(u, u))) * cross(u, cross(u, point) + w * point);
}

inline Pose random_pose(Scatter& scatter, Vec3 corner, double side) {
  const Vec3 u = scatter.direction();
  return {scatter.in_cube(corner, side), {scatter.between(-2, 2), u.x, u.y, u.z}};
}

inline Box random_box(Scatter& scatter) {
  const Vec3 corner = scatter.in_cube({-1, -1, -1}, 1);
  return {corner, scatter.in_cube(corner, 1.5)};
}

/// Bodies after a random history of changes, beside a plain list of the same.
struct Crowd {
  Crowd(const SearchOptions& options, Vec3 corner, double side) : bodies(options) {
    Scatter scatter(5);
    for (int change = 0; change < 900; ++change) {
      const Id id = scatter.below(400) << 40U;
      Pose pose = random_pose(scatter, corner, side);
      if (change % 5 == 0) pose.rotation = {};
      if (!plain.contains(id)) {
        plain[id] = {
            id,
            {random_box(scatter), Sphere{scatter.direction(), scatter.between(0, 0.6)}, random_box(scatter)},
            {}};
        bodies.insert(id, plain[id].parts, pose);
      } else if (change % 3 == 0) {
        bodies.remove(id);
        plain.erase(id);
        continue;
      } else {
        bodies.move(id, pose);
      }
      plain[id].placement.frame = Frame::of(pose);
    }
  }

  Bodies bodies;
  std::map<Id, bodies::Body> plain;
};

/// In the second, an ulp is a tenth of a part's size, so rounding decides many of the tests.
inline constexpr std::array kCrowdCorners{Vec3{}, Vec3{1e15, -1e15, 3e14}};

}  // namespace carom::test
