#include "bodies/frame.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::bodies {

// Not Eigen's conversion: the linker may pick a host's copy of that template, compiled with fused products.
// This one also takes no square root, so that quarter turns are exact.
Frame Frame::of(const Pose& pose) {
  const Quaternion& q = pose.rotation;
  check_vector("position", pose.position);
  check_coordinate("rotation w", q.w);
  check_vector("rotation", {q.x, q.y, q.z});
  const double largest = std::max({std::abs(q.w), std::abs(q.x), std::abs(q.y), std::abs(q.z)});
  if (largest == 0) throw Error("rotation is all zeros; no rotation is {1, 0, 0, 0}");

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

}  // namespace carom::bodies
