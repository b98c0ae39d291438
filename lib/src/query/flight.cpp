#include "query/flight.hpp"

namespace carom {

std::optional<Hit> Flight::first_touch(const Box& target) const {
  if (touch(kPlainRule, target, ball_)) return hit_at_start(target);
  const Box box = from_start(target);
  auto entry = enter_box(grown(box, ball_.radius));
  if (ball_.radius > 0 && in_time(entry)) entry = enter_rounded_box(box);
  if (!in_time(entry)) return std::nullopt;

  Vec3 point = nearest_point(target, ball_.center + entry->steps * step_);
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (entry->normal[axis] != 0) point[axis] = (entry->normal[axis] < 0 ? target.min : target.max)[axis];
  return Hit{entry->steps / pace_, point, entry->normal};
}

/// The centers from which the ball touches a box fill three slabs, twelve cylinders and eight balls. These
/// overlap, so rounding opens no crack between them.
std::optional<Flight::Entry> Flight::enter_rounded_box(const Box& box) const {
  std::optional<Entry> first;
  const auto offer = [&](const std::optional<Entry>& entry) { keep_earlier(first, entry); };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Vec3 thickness;
    thickness[axis] = ball_.radius;
    offer(enter_box(grown(box, thickness)));
  }
  for (const double x : {box.min.x, box.max.x}) {
    for (const double y : {box.min.y, box.max.y}) {
      offer(enter_edge(box, {x, y, 0}, 2));
      for (const double z : {box.min.z, box.max.z}) offer(enter_ball({x, y, z}, ball_.radius, step_));
    }
  }
  for (const double z : {box.min.z, box.max.z}) {
    for (const double x : {box.min.x, box.max.x}) offer(enter_edge(box, {x, 0, z}, 1));
    for (const double y : {box.min.y, box.max.y}) offer(enter_edge(box, {0, y, z}, 0));
  }
  return first;
}

/// As seen along its axis. The drift is scaled like a step, so that its squares do not underflow.
std::optional<Flight::Entry> Flight::enter_cylinder(Vec3 center, Vec3 drift) const {
  if (largest_component(drift) < kLeastDrift) return std::nullopt;
  const double scale = 1 / power_of_two_in(largest_component(drift));
  auto entry = enter_ball(center, ball_.radius, scale * drift);
  if (entry) entry->steps *= scale;
  return entry;
}

/// The side of the cylinder about the edge along `axis`, on which `corner` is 0.
std::optional<Flight::Entry> Flight::enter_edge(const Box& box, Vec3 corner, std::size_t axis) const {
  Vec3 drift = step_;
  drift[axis] = 0;
  const auto entry = enter_cylinder(corner, drift);
  if (!entry) return std::nullopt;
  const double along = entry->steps * step_[axis];
  return box.min[axis] <= along && along <= box.max[axis] ? entry : std::nullopt;
}

Hit Flight::hit_at_start(const Sphere& target) const {
  const auto [normal, distance] = separation(ball_.center - target.center, true);
  return {0, distance <= target.radius ? ball_.center : target.center + target.radius * normal, normal};
}

Hit Flight::hit_at_start(const Box& target) const {
  Hit hit{0, nearest_point(target, ball_.center), {}};
  if (hit.point != ball_.center) return {0, hit.point, separation(ball_.center - hit.point, true).normal};

  const Box box = from_start(target);
  double least_depth = std::numeric_limits<double>::infinity();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double depth = std::min(-box.min[axis], box.max[axis]);
    if (depth >= least_depth) continue;
    least_depth = depth;
    hit.normal = {};
    hit.normal[axis] = depth == box.max[axis] ? 1 : -1;
  }
  return hit;
}

}  // namespace carom
