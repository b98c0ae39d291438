#include "walls/moving_wall.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "options/declared.hpp"

namespace carom::walls {
namespace {

bool is_negligible(double part, double whole) {
  return std::abs(part) <= (ContactRule::kRounding - 1) * whole;
}

bool are_parallel(Vec3 a, Vec3 b) { return is_negligible(length(cross(a, b)), length(a) * length(b)); }

/// A mesh has no axis of its own. Its position will do if that is near its middle, as a rotor's is.
Vec3 pivot_of_mesh(const Mesh& mesh, const Box& bounds, Vec3 spin, const std::string& name) {
  const Vec3 axis = separation(spin, true).normal;
  const auto off_axis = [&](Vec3 point) { return length(cross(point - middle(bounds), axis)); };
  const std::array<Vec3, 8> corners = corners_of(bounds);
  if (2 * off_axis(mesh.pose.position) <= off_axis(std::ranges::max(corners, {}, off_axis)))
    return mesh.pose.position;
  throw Error(name +
              ": the mesh spins, and its own origin is off to one side of it; give a pivot on the axis that "
              "it turns about");
}

Vec3 pivot_of(const Wall& wall, const WallParts& parts, const std::string& name) {
  const auto or_zero = [](double coordinate) { return coordinate == kUnstated ? 0 : coordinate; };
  if (wall.pivot != Wall{}.pivot)
    return {or_zero(wall.pivot.x), or_zero(wall.pivot.y), or_zero(wall.pivot.z)};
  if (wall.spin == Vec3{}) return {};
  if (const auto* mesh = std::get_if<Mesh>(&wall.shape))
    return pivot_of_mesh(*mesh, parts.bounds(), wall.spin, name);
  if (const auto* frustum = std::get_if<Frustum>(&parts.shape())) return frustum->point_at({0, 0, 0.5});
  return middle(parts.bounds());
}

}  // namespace

bool pushes_balls(const Wall& wall) {
  if (wall.start >= wall.stop || (wall.velocity == Vec3{} && wall.spin == Vec3{})) return false;
  const MovingWall moving(wall, PeriodicCell(), "wall");
  return moving.top_speed() > 0 || moving.tilts();
}

MovingWall::MovingWall(const Wall& wall, const PeriodicCell& cell, const std::string& name)
    : parts_(wall.shape, name),
      cell_(cell),
      velocity_(wall.velocity),
      spin_(wall.spin),
      start_(wall.start),
      stop_(wall.stop),
      remove_at_(wall.remove_at) {
  options::check_numbers(wall, name + ": ");
  pivot_ = pivot_of(wall, parts_, name);
  check_times(start_, stop_, name);
  if (velocity_ == Vec3{} && spin_ == Vec3{}) stop_ = start_;

  if (const Plane* plane = parts_.plane()) {
    tilts_ = !are_parallel(spin_, plane->normal);
    top_speed_ = std::abs(dot(velocity_, plane->normal));
    shape_motion_ = {top_speed_ > 0 || tilts_ ? velocity_ : Vec3{}, tilts_ ? spin_ : Vec3{}, HUGE_VAL,
                     top_speed_};
    check_fits(name);
  } else {
    double radius = 0;
    for (const Vec3 corner : corners_of(parts_.bounds())) {
      top_speed_ = std::max(top_speed_, length(velocity_) + length(cross(spin_, corner - pivot_)));
      radius = std::max(radius, length(corner - pivot_));
    }
    const auto* frustum = std::get_if<Frustum>(&parts_.shape());
    shape_motion_ = frustum != nullptr && frustum->has_axis(pivot_, spin_)
                        ? ShapeMotion{velocity_, {}, radius, length(velocity_)}
                        : ShapeMotion{velocity_, spin_, radius, top_speed_};
  }
  set_time(0);
}

void MovingWall::check_fits(const std::string& name) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 edge = cell_.edge(axis);
    const bool faces = !is_negligible(dot(parts_.plane()->normal, edge), sum_of_sizes(edge));
    if (!faces && (!tilts_ || are_parallel(spin_, edge))) continue;
    throw Error(name + (faces ? ": the plane faces" : ": the plane would turn to face") +
                " along the periodic " + "xyz"[axis] + " axis, so it has no inside");
  }
}

double MovingWall::moved_by(double time) const { return std::clamp(time, start_, stop_) - start_; }

void MovingWall::set_time(double time) {
  time_ = time;
  moved_for_ = moved_by(time);
  is_moving_ = start_ <= time && time < stop_;
  const Vec3 position = pivot_ + moved_for_ * velocity_;
  frame_ = Frame::unchecked(
      {position, rotation_about(spin_, length(shape_motion_.spin) * moved_for_ / kRadiansPerTurn)});
  if (cell_.is_open() || parts_.plane() != nullptr) return;
  std::array<Vec3, 8> corners = corners_of(parts_.bounds());
  for (Vec3& corner : corners) corner = point_out(corner);
  cell_shift_ = cell_.shift_toward(corners);
}

}  // namespace carom::walls
