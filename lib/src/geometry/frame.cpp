#include "geometry/frame.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/separation.hpp"
#include "numeric/portable_math.hpp"

namespace carom {

Frame Frame::of(const Pose& pose) {
  const Quaternion& q = pose.rotation;
  check_vector("position", pose.position);
  check_coordinate("rotation w", q.w);
  check_vector("rotation", {q.x, q.y, q.z});
  if (q == Quaternion{0, 0, 0, 0}) throw Error("rotation is all zeros; no rotation is {1, 0, 0, 0}");
  return unchecked(pose);
}

// Not Eigen's conversion: the linker may pick a host's copy of that template, compiled with fused products.
// This one also takes no square root, so that quarter turns are exact.
Frame Frame::unchecked(const Pose& pose) {
  const Quaternion& q = pose.rotation;
  const double largest = std::max({std::abs(q.w), std::abs(q.x), std::abs(q.y), std::abs(q.z)});
  const double w = q.w / largest;
  const double x = q.x / largest;
  const double y = q.y / largest;
  const double z = q.z / largest;
  const double s = 2 / ((w * w + x * x) + (y * y + z * z));
  return {pose.position,
          {Vec3{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
           Vec3{s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
           Vec3{s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}}};
}

// Each row of 4 q q^T is a multiple of q. The largest rounds least, and needs no square root.
Quaternion Frame::rotation() const {
  const auto& [a, b, c] = axes;
  const std::array<Quaternion, 4> rows{{{1 + a.x + b.y + c.z, b.z - c.y, c.x - a.z, a.y - b.x},
                                        {b.z - c.y, 1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z},
                                        {c.x - a.z, a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y},
                                        {a.y - b.x, c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z}}};
  const std::array diagonal{rows[0].w, rows[1].x, rows[2].y, rows[3].z};
  const auto largest = std::ranges::max_element(diagonal);
  const Quaternion& q = rows[largest - diagonal.begin()];
  return {q.w / *largest, q.x / *largest, q.y / *largest, q.z / *largest};
}

Quaternion rotation_about(Vec3 axis, double turns) {
  if (axis == Vec3{}) return {};
  // The half angle's tangent is sin / (1 + cos), and also (1 - cos) / sin. Neither rounds at a quarter turn.
  const auto [sine, cosine] = portable::sin_cos(turns);
  const Vec3 turned = (cosine >= 0 ? sine : 1 - cosine) * separation(axis, true).normal;
  return {cosine >= 0 ? 1 + cosine : sine, turned.x, turned.y, turned.z};
}

Quaternion operator*(const Quaternion& second, const Quaternion& first) {
  const Vec3 u{second.x, second.y, second.z};
  const Vec3 v{first.x, first.y, first.z};
  const auto [x, y, z] = (second.w * v + first.w * u) + cross(u, v);
  return {second.w * first.w - dot(u, v), x, y, z};
}

Quaternion of_unit_length(const Quaternion& rotation) {
  const auto [w, x, y, z] = rotation;
  const double size = std::sqrt((w * w + x * x) + (y * y + z * z));
  return {w / size, x / size, y / size, z / size};
}

Vec3 angle_of(const Quaternion& rotation) {
  const auto [axis, sine] = separation({rotation.x, rotation.y, rotation.z}, true);
  return sine > 0 ? std::copysign(2 * portable::atan2(sine, std::abs(rotation.w)), rotation.w) * axis
                  : Vec3{};
}

Quaternion rotation_by(Vec3 angle) { return rotation_about(angle, length(angle) / kRadiansPerTurn); }

}  // namespace carom
