#include "walls/moved_wall.hpp"

#include "walls/moving_wall.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::walls {
namespace {

/// `first`, and then what the two functions do to points and directions.
template <class MovePoint, class MoveDirection>
Pose followed(const Pose& first, const MovePoint& point_out, const MoveDirection& direction_out) {
  const Frame frame = Frame::of(first);
  const Frame then{
      point_out(frame.origin),
      {direction_out(frame.axes[0]), direction_out(frame.axes[1]), direction_out(frame.axes[2])}};
  return {then.origin, then.axes == frame.axes ? first.rotation : then.rotation()};
}

WallShape moved_shape(WallShape shape, const Pose& move) {
  const Frame frame = Frame::of(move);
  const auto point_out = [&](Vec3 point) { return frame.point_out(point); };
  if (std::holds_alternative<Box>(shape) && move.rotation != Quaternion{})
    shape = Mesh{triangles_of({shape}, 0, {})};
  std::visit(
      [&]<class Shape>(Shape& held) {
        if constexpr (std::is_same_v<Shape, Plane>) {
          held = {point_out(held.point), frame.direction_out(held.normal)};
        } else if constexpr (std::is_same_v<Shape, Box>) {
          held = {point_out(held.min), point_out(held.max)};
        } else if constexpr (std::is_same_v<Shape, Mesh>) {
          held.pose =
              followed(held.pose, point_out, [&](Vec3 direction) { return frame.direction_out(direction); });
        } else {
          std::tie(held.from, held.to) = std::pair(point_out(held.from), point_out(held.to));
        }
      },
      shape);
  return shape;
}

}  // namespace

Pose move_by(double time, const Wall& wall, const Pose& earlier) {
  MovingWall moving(wall, PeriodicCell(), "the wall");
  moving.set_time(time);
  return followed(
      earlier, [&](Vec3 point) { return moving.point_out(point); },
      [&](Vec3 direction) { return moving.direction_out(direction); });
}

Wall moved(Wall wall, const Pose& move) {
  if (move == Pose{}) return wall;
  wall.pivot = Frame::of(move).point_out(MovingWall(wall, PeriodicCell(), "the wall").pivot());
  wall.shape = moved_shape(std::move(wall.shape), move);
  return wall;
}

}  // namespace carom::walls
