#include "walls/wall_response.hpp"

#include <algorithm>
#include <cctype>

#include "geometry/separation.hpp"
#include "options/declared.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::walls {
namespace {

constexpr std::array<Vec3, 3> kUnitAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

rigid::Axes axes_named(const std::string& letters, const std::string& name) {
  rigid::Axes axes{};
  for (const unsigned char letter : letters) {
    const std::size_t axis = std::string_view("xyz").find(static_cast<char>(std::tolower(letter)));
    if (axis == std::string_view::npos)
      throw Error(name + R"( must be some of the letters x, y and z, such as "xz")");
    axes[axis] = true;
  }
  return axes;
}

Vec3 part_along(Vec3 vector, rigid::Axes axes) {
  return {axes[0] ? vector.x : 0, axes[1] ? vector.y : 0, axes[2] ? vector.z : 0};
}

}  // namespace

void WallResponse::check_unused(const Wall& wall, const std::string& name) {
  for (const auto& [option, is_given] :
       {std::pair("free", !wall.free.empty()), std::pair("free_spin", !wall.free_spin.empty()),
        std::pair("force", wall.force != Vec3{}), std::pair("torque", wall.torque != Vec3{}),
        std::pair("inertia", wall.inertia.has_value())}) {
    if (is_given)
      throw Error(name + ": " + option + (wall.servo ? " cannot be given beside a servo" : " needs a mass"));
  }
}

WallResponse::WallResponse(const Wall& wall, const WallParts& parts, const WallScript& script,
                           std::optional<Vec3> pivot, const std::string& name)
    : mass_(wall.mass.value_or(0)), given_{wall.force, wall.torque}, servo_(wall.servo) {
  if (servo_) {
    take_servo(wall, parts, name);
  } else {
    slides_ = axes_named(wall.free.empty() && wall.free_spin.empty() ? "xyz" : wall.free, name + ": free");
    turns_ = axes_named(wall.free_spin, name + ": free_spin");
  }
  follow(Frame::unchecked({}));
  if (std::ranges::any_of(kUnitAxes, [&](Vec3 axis) { return script.moves_along(free_part(axis)); }))
    throw Error(name + ": its oscillation or poses move it along an axis that is free");
  if (given_.force != Vec3{} && free_part(given_.force) == Vec3{})
    throw Error(name + ": its force lies along no free axis");
  if ((given_.torque != Vec3{} && free_part_of_spin(given_.torque) == Vec3{}) || (wall.inertia && !turns()))
    throw Error(name + ": a torque or an inertia needs that axis in free_spin");
  if (!turns()) return;
  if (!script.empty() || free_part_of_spin(wall.spin) != wall.spin)
    throw Error(name +
                ": a wall that turns freely takes no oscillation, no poses and no spin about its other axes");
  take_inertia(wall, parts, pivot, name);
}

void WallResponse::take_servo(const Wall& wall, const WallParts& parts, const std::string& name) {
  Servo& servo = servo_.value();
  check_unused(wall, name);
  options::check_numbers(servo, name + ": the servo's ");
  if (servo.force.has_value() == servo.stress.has_value())
    throw Error(name + ": give the servo one of force and stress");
  if (servo.force && servo.area)
    throw Error(name + ": the servo holds a force, and so has no use for an area");
  const Plane* const plane = parts.plane();
  pushes_along_normal_ = servo.direction == Vec3{};
  if (plane == nullptr && (pushes_along_normal_ || (servo.stress && !servo.area)))
    throw Error(name + ": the servo of a wall that is no plane needs a direction, and for a stress an area");
  servo.direction = pushes_along_normal_ ? plane->normal : separation(servo.direction, true).normal;
  if (plane != nullptr && !(dot(servo.direction, plane->normal) > 0))
    throw Error(name + ": the servo's direction must lead toward the balls, as the plane's normal does");
}

void WallResponse::take_inertia(const Wall& wall, const WallParts& parts, std::optional<Vec3> pivot,
                                const std::string& name) {
  if (parts.plane() != nullptr && !wall.inertia)
    throw Error(name + ": a plane that turns freely needs an inertia");
  const std::vector<Triangle> shell = triangles_of(parts);
  center_ = parts.plane() != nullptr ? pivot.value_or(parts.plane()->point) : rigid::center_of_shell(shell);
  pivot_ = pivot.value_or(center_);
  if (slides_ != rigid::Axes{} &&
      length(pivot_ - center_) > 1e-9 * length(parts.bounds().max - parts.bounds().min))
    throw Error(
        name +
        ": a wall that both slides and turns freely turns about its center of mass; leave the pivot out");
  home_inertia_ =
      wall.inertia ? rigid::Inertia{{}, *wall.inertia} : rigid::inertia_of_shell(shell, mass_, pivot_);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double moment = home_inertia_.moments[axis];
    (turns_[axis] ? check_positive : check_length)(name + ": inertia " + "xyz"[axis], moment);
  }
}

bool WallResponse::turns_across(Vec3 axis) const {
  return std::ranges::any_of(kUnitAxes,
                             [&](Vec3 own) { return !are_parallel(free_part_of_spin(own), axis); });
}

void WallResponse::follow(const Frame& move) {
  if (servo_) direction_ = pushes_along_normal_ ? move.direction_out(servo_->direction) : servo_->direction;
  if (!turns()) return;
  center_lever_ = move.direction_out(center_ - pivot_);
  inertia_ = {of_unit_length(move.rotation() * home_inertia_.axes), home_inertia_.moments};
}

Vec3 WallResponse::free_part(Vec3 velocity) const {
  return servo_ ? dot(velocity, direction_) * direction_ : part_along(velocity, slides_);
}

Vec3 WallResponse::free_part_of_spin(Vec3 spin) const { return part_along(spin, turns_); }

double WallResponse::mobility(Vec3 lever, Vec3 normal) const {
  const Vec3 arm = cross(lever, normal);
  return (mass_ > 0 ? dot(free_part(normal), normal) / mass_ : 0) +
         (turns() ? dot(arm, inertia_.spin_of(arm, turns_)) : 0);
}

double WallResponse::most_mobility(const Outline& outline) const {
  double most = mass_ > 0 && (servo_ || slides_ != rigid::Axes{}) ? 1 / mass_ : 0;
  for (std::size_t axis = 0; axis < 3 && outline.radius > 0; ++axis) {
    if (turns_[axis])
      most += outline.radius * outline.radius * inertia_.spin_of(kUnitAxes[axis], turns_)[axis];
  }
  return most;
}

void WallResponse::bear(const Reaction& reaction, Vec3 gravity, double area) {
  const Vec3 weight = mass_ * gravity;
  const Vec3 applied =
      servo_ ? (servo_->stress ? *servo_->stress * area : servo_->force.value_or(0)) * direction_
             : free_part(given_.force + weight);
  net_ = {applied + free_part(reaction.load.force),
          free_part_of_spin(given_.torque + cross(center_lever_, weight) + reaction.load.torque)};
  applied_ = length(applied);
  moving_mass_ = mass_ > 0 ? mass_ : reaction.touching_mass;
  haste_ = std::max(1.0, 0.5 * reaction.giving);
}

void WallResponse::strike(Vec3 lever, Vec3 impulse, WallState& state) const {
  if (mass_ > 0) state.velocity += free_part(impulse) / mass_;
  if (turns()) state.spin += inertia_.spin_of(cross(lever, impulse), turns_);
}

void WallResponse::kick(double duration, WallState& state) const {
  if (turns()) state.spin += inertia_.spin_of(duration * net_.torque, turns_);
  if (!servo_) return void(state.velocity += (duration / mass_) * net_.force);
  const double speed =
      moving_mass_ > 0 ? dot(state.velocity + (duration / moving_mass_) * net_.force, direction_) : HUGE_VAL;
  state.velocity = std::clamp(speed, -state.max_speed, state.max_speed) * direction_;
}

// The midpoint rule, with the angular momentum held.
void WallResponse::drift(double duration, WallState& state) const {
  state.move.position += duration * state.velocity;
  if (state.spin == Vec3{}) return;
  const Vec3 momentum = inertia_.momentum_of(state.spin, turns_);
  const auto spin_after = [&](Vec3 angle) {
    return rigid::Inertia{of_unit_length(rotation_by(angle) * inertia_.axes), inertia_.moments}.spin_of(
        momentum, turns_);
  };
  const Vec3 angle = duration * spin_after((0.5 * duration) * state.spin);
  const Vec3 pivot = Frame::unchecked(state.move).point_out(pivot_);
  state.move.rotation = of_unit_length(rotation_by(angle) * state.move.rotation);
  state.move.position = pivot - Frame::unchecked(state.move).direction_out(pivot_);
  state.spin = spin_after(angle);
}

double WallResponse::top_speed(const Outline& outline, const WallState& state, double duration) const {
  WallState later = state;
  kick(duration, later);
  return std::max(outline.top_speed(state.velocity, state.spin),
                  outline.top_speed(later.velocity, later.spin));
}

double WallResponse::kinetic_energy(const WallState& state) const {
  return 0.5 * (moving_mass_ * dot(state.velocity, state.velocity) +
                (turns() ? dot(state.spin, inertia_.momentum_of(state.spin, turns_)) : 0));
}

}  // namespace carom::walls
