#include "walls/moving_wall.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "options/declared.hpp"

namespace carom::walls {
namespace {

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

std::optional<Vec3> stated_pivot(const Wall& wall) {
  const auto or_zero = [](double coordinate) { return coordinate == kUnstated ? 0 : coordinate; };
  if (wall.pivot == Wall{}.pivot) return std::nullopt;
  return Vec3{or_zero(wall.pivot.x), or_zero(wall.pivot.y), or_zero(wall.pivot.z)};
}

Vec3 usual_pivot(const Wall& wall, const WallParts& parts, const std::string& name) {
  Vec3 axis = wall.spin;
  for (auto key = wall.poses.begin(); key != wall.poses.end() && axis == Vec3{}; ++key)
    axis = angle_of(key->pose.rotation);
  if (axis == Vec3{}) return {};
  if (const auto* mesh = std::get_if<Mesh>(&wall.shape))
    return pivot_of_mesh(*mesh, parts.bounds(), axis, name);
  if (const auto* frustum = std::get_if<Frustum>(&parts.shape())) return frustum->point_at({0, 0, 0.5});
  return middle(parts.bounds());
}

}  // namespace

bool moves(const Wall& wall) {
  return wall.velocity != Vec3{} || wall.spin != Vec3{} || wall.oscillation.amplitude != Vec3{} ||
         !wall.poses.empty() || wall.surface_velocity != Vec3{} || responds(wall);
}

bool pushes_balls(const Wall& wall) {
  if (wall.start >= wall.stop || !moves(wall)) return false;
  Wall without_belt = wall;
  without_belt.surface_velocity = {};
  const MovingWall moving(without_belt, PeriodicCell(), "wall");
  return moving.top_speed() > 0 || moving.tilts();
}

MovingWall::MovingWall(const Wall& wall, const PeriodicCell& cell, const std::string& name,
                       std::shared_ptr<const WallParts> parts)
    : name_(name),
      parts_(parts ? std::move(parts) : std::make_shared<WallParts>(wall.shape, name)),
      cell_(cell),
      given_velocity_(wall.velocity),
      spin_(wall.spin),
      surface_velocity_(wall.surface_velocity),
      start_(wall.start),
      stop_(wall.stop),
      remove_at_(wall.remove_at),
      script_(wall, name) {
  options::check_numbers(wall, name + ": ");
  std::optional<Vec3> pivot = stated_pivot(wall);
  WallState state;
  if (responds(wall)) {
    const WallResponse& response = response_.emplace(wall, *parts_, script_, pivot, name);
    if (response.turns()) pivot = response.own_pivot();
    state = {{},
             response.free_part(wall.velocity),
             response.free_part_of_spin(spin_),
             wall.servo ? wall.servo->max_speed.value_or(0) : 0};
    spin_ -= state.spin;
  } else {
    WallResponse::check_unused(wall, name);
  }
  pivot_ = pivot ? *pivot : usual_pivot(wall, *parts_, name);
  check_times(start_, stop_, name);
  if (!moves(wall)) stop_ = start_;
  set_state(state);
}

void MovingWall::set_state(const WallState& state) {
  base_ = Frame::of(state.move);
  check_vector(name_ + ": velocity", state.velocity);
  check_vector(name_ + ": spin", state.spin);
  check_length(name_ + ": max_speed", state.max_speed);
  state_ = state;
  describe_motion();
  if (parts_->plane() != nullptr) check_fits();
  set_time(time_);
}

void MovingWall::describe_motion() {
  if (response_) response_->follow(base_);
  velocity_ = response_ ? given_velocity_ - response_->free_part(given_velocity_) : given_velocity_;
  if (const Plane* plane = parts_->plane()) {
    outline_ = {base_.direction_out(plane->normal)};
    tilts_ = !are_parallel(spin_, outline_.normal);
    top_speed_ = outline_.top_speed(velocity_, {});
    shape_motion_ = {top_speed_ > 0 || tilts_ ? velocity_ : Vec3{}, tilts_ ? spin_ : Vec3{}, HUGE_VAL,
                     top_speed_};
    return;
  }
  outline_ = {};
  top_speed_ = 0;
  for (const Vec3 corner : corners_of(parts_->bounds())) {
    top_speed_ =
        std::max(top_speed_, length(velocity_) + length(cross(spin_, base_.direction_out(corner - pivot_))));
    outline_.radius = std::max(outline_.radius, length(corner - pivot_));
  }
  const auto* frustum = std::get_if<Frustum>(&parts_->shape());
  shape_motion_ = frustum != nullptr && frustum->has_axis(pivot_, base_.direction_in(spin_))
                      ? ShapeMotion{velocity_, {}, outline_.radius, length(velocity_)}
                      : ShapeMotion{velocity_, spin_, outline_.radius, top_speed_};
}

void MovingWall::check_fits() const {
  const Vec3 normal = outline_.normal;
  if (script_.turns_across(normal) || (response_ && response_->turns_across(normal)) ||
      (tilts_ && is_unsteady()))
    throw Error(name_ + ": a plane has no end, so only a steady spin can tilt it; use a mesh or a box");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 edge = cell_.edge(axis);
    const bool faces = !are_perpendicular(edge, normal);
    if (!faces && (!tilts_ || are_parallel(spin_, edge))) continue;
    throw Error(name_ + (faces ? ": the plane faces" : ": the plane would turn to face") +
                " along the periodic " + "xyz"[axis] + " axis, so it has no inside");
  }
}

double MovingWall::moved_by(double time) const { return std::clamp(time, start_, stop_) - start_; }

void MovingWall::set_time(double time) {
  time_ = time;
  const double moved_for = moved_by(time);
  const bool is_displaced = state_.move != Pose{};
  is_home_ = moved_for == 0 && !is_displaced;
  is_moving_ = start_ <= time && time < stop_;
  WallMove move{{(is_displaced ? base_.point_out(pivot_) : pivot_) + moved_for * velocity_,
                 rotation_about(spin_, length(shape_motion_.spin) * moved_for / kRadiansPerTurn)},
                velocity_,
                spin_};
  if (is_unsteady()) {
    const WallMove scripted = script_.at(moved_for);
    move = {{move.pose.position + scripted.pose.position, move.pose.rotation * scripted.pose.rotation},
            move.velocity + scripted.velocity + state_.velocity,
            move.spin + scripted.spin + state_.spin};
    acceleration_now_ = scripted.acceleration;
  }
  frame_ = Frame::unchecked(move.pose);
  if (is_displaced) frame_.axes = frame_.frame_out(base_).axes;
  velocity_now_ = move.velocity;
  spin_now_ = is_moving_ ? move.spin : Vec3{};
  if (cell_.is_open() || parts_->plane() != nullptr) return;
  std::array<Vec3, 8> corners = corners_of(parts_->bounds());
  for (Vec3& corner : corners) corner = point_out(corner);
  cell_shift_ = cell_.shift_toward(corners);
}

PlacedWall MovingWall::placed_as_surface() const {
  if (spin_ == shape_motion_.spin) return placed();
  const Frame turn =
      Frame::unchecked({pivot(), rotation_about(spin_, length(spin_) * moved_by(time_) / kRadiansPerTurn)});
  return {parts_, turn.frame_out({point_out({}) - pivot(), frame_.axes})};
}

Pose MovingWall::pose() const { return {point_out({}), of_unit_length(frame_.rotation())}; }

void MovingWall::move_to(const Pose& pose) {
  const Frame wanted = Frame::of(pose);
  // Without what the given motion has added by now.
  const Frame turn{{}, frame_.frame_out(base_.frame_in(Frame::unchecked({}))).axes};
  const Frame base{{}, turn.frame_in(wanted).axes};
  const Vec3 pivot = wanted.point_out(pivot_) - (frame_.origin - base_.point_out(pivot_));
  WallState state = state_;
  state.move = {pivot - base.direction_out(pivot_), of_unit_length(base.rotation())};
  set_state(state);
}

Vec3 MovingWall::surface_velocity_at(Vec3 point, Vec3 normal) const {
  if (surface_velocity_ == Vec3{} || !is_moving_) return velocity_at(point);
  const Vec3 belt = direction_out(surface_velocity_);
  return velocity_at(point) + (belt - dot(belt, normal) * normal);
}

double MovingWall::top_speed() const {
  return top_speed_ + script_.top_speed(outline_, 0, kNever) +
         outline_.top_speed(state_.velocity, state_.spin) + length(surface_velocity_);
}

double MovingWall::bound_unsteady_speed(double duration) const {
  if (moving_time(time_, time_ + duration) == 0) return 0;
  return script_.top_speed(outline_, moved_by(time_), moved_by(time_ + duration)) +
         (response_ ? response_->top_speed(outline_, state_, duration) : 0);
}

double MovingWall::travel_since(const Frame& earlier) const {
  double squares = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    squares += dot(frame_.axes[axis] - earlier.axes[axis], frame_.axes[axis] - earlier.axes[axis]);
  // Half of that is the square of the chord that a unit lever has swept.
  return outline_.top_speed(frame_.origin - earlier.origin, {std::sqrt(0.5 * squares), 0, 0});
}

void MovingWall::strike(Vec3 point, Vec3 impulse) {
  response_.value().strike(point - pivot(), impulse, state_);
  set_time(time_);
}

bool MovingWall::take_unless_astray(const WallState& next) {
  const bool is_in_range = is_point(next.move.position) && is_point(next.velocity) && is_point(next.spin);
  state_ = is_in_range ? next : WallState{.move = state_.move, .max_speed = state_.max_speed};
  return is_in_range;
}

bool MovingWall::advance(double duration) {
  if (!is_free()) return true;
  WallState next = state_;
  response_.value().kick(0.5 * duration, next);
  response_.value().drift(duration, next);
  const bool has_moved = take_unless_astray(next);
  base_ = Frame::unchecked(state_.move);
  describe_motion();
  return has_moved;
}

bool MovingWall::close(double duration) {
  if (!is_free()) return true;
  WallState next = state_;
  response_.value().kick(0.5 * duration, next);
  const bool has_moved = take_unless_astray(next);
  set_time(time_);
  return has_moved;
}

}  // namespace carom::walls
