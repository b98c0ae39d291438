#include "geometry/shape_limits.hpp"

#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom {
namespace {

std::string member_of(std::string_view name, std::string_view member) {
  return std::string(name) + ": " + std::string(member);
}

void check_member(std::string_view name, std::string_view member, Vec3 value) {
  if (!is_point(value)) check_vector(member_of(name, member), value);
}

void check_duration(std::string_view name, double duration) {
  if (!(duration >= 0))
    throw Error(member_of(name, "duration") + " is " + to_text(duration) + "; it must be 0 or more");
}

}  // namespace

void check_shape(std::string_view name, const Sphere& ball) {
  check_member(name, "center", ball.center);
  if (!is_length(ball.radius)) check_length(member_of(name, "radius"), ball.radius);
}

void check_shape(std::string_view name, const Box& box) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (is_extent(box.min[axis], box.max[axis])) continue;
    const std::string bound = std::string(name) + ": " + "xyz"[axis];
    check_coordinate(bound + "min", box.min[axis]);
    check_coordinate(bound + "max", box.max[axis]);
    throw Error(bound + "max is " + to_text(box.max[axis]) + ", which is below its " + "xyz"[axis] +
                "min of " + to_text(box.min[axis]));
  }
}

void check_shape(std::string_view name, const Triangle& triangle) {
  for (const Vec3 corner : triangle) check_member(name, "corner", corner);
}

void check_path(std::string_view name, const Ray& ray) {
  check_member(name, "origin", ray.origin);
  check_member(name, "direction", ray.direction);
  check_duration(name, ray.duration);
}

void check_path(std::string_view name, const Sweep& sweep) {
  check_shape(name, sweep.ball);
  check_member(name, "velocity", sweep.velocity);
  check_duration(name, sweep.duration);
}

}  // namespace carom
