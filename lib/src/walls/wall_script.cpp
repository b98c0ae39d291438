#include "walls/wall_script.hpp"

#include <algorithm>

#include "geometry/contact_rule.hpp"
#include "geometry/frame.hpp"
#include "numeric/portable_math.hpp"
#include "options/declared.hpp"

namespace carom::walls {

bool are_parallel(Vec3 a, Vec3 b) {
  return length(cross(a, b)) <= (ContactRule::kRounding - 1) * length(a) * length(b);
}

bool are_perpendicular(Vec3 a, Vec3 b) {
  return std::abs(dot(a, b)) <= (ContactRule::kRounding - 1) * sum_of_sizes(a) * length(b);
}

double Outline::top_speed(Vec3 velocity, Vec3 spin) const {
  return normal != Vec3{} ? std::abs(dot(velocity, normal)) : length(velocity) + length(spin) * radius;
}

WallScript::WallScript(const Wall& wall, const std::string& name) : oscillation_(wall.oscillation) {
  options::check_numbers(oscillation_, name + ": the oscillation's ");
  if (oscillation_.amplitude != Vec3{} && oscillation_.frequency == 0)
    throw Error(name + ": the oscillation needs a frequency above 0");
  if (wall.poses.empty()) return;
  if (wall.velocity != Vec3{} || wall.spin != Vec3{})
    throw Error(name + ": give either poses, or a velocity and a spin");
  legs_.push_back({0, {}});
  for (const Keyframe& key : wall.poses) {
    const std::string its_name = name + ": pose " + std::to_string(&key - wall.poses.data());
    options::check_numbers(key, its_name + ": ");
    const Pose pose{key.pose.position, of_unit_length(Frame::of(key.pose).rotation())};
    WallMove& last = legs_.back().move;
    const auto [w, x, y, z] = last.pose.rotation;
    const Vec3 shift = pose.position - last.pose.position;
    const Vec3 angle = angle_of(pose.rotation * Quaternion{w, -x, -y, -z});
    const double duration = key.time - legs_.back().begin;
    if (&key == wall.poses.data() && duration == 0) {
      if (shift == Vec3{} && angle == Vec3{}) continue;
      throw Error(its_name +
                  " is at time 0 and moves the wall; poses count from where the wall is at its start");
    }
    if (!(duration > 0) || !is_point(shift / duration) || !is_point(angle / duration))
      throw Error(its_name + " is at time " + to_text(key.time) + "; it must come after the one before it");
    std::tie(last.velocity, last.spin) = std::pair(shift / duration, angle / duration);
    legs_.push_back({key.time, {pose}});
  }
}

std::vector<WallScript::Leg>::const_iterator WallScript::leg_at(double time) const {
  return std::ranges::upper_bound(legs_, time, {}, &Leg::begin) - 1;
}

WallMove WallScript::at(double time) const {
  WallMove move;
  if (!legs_.empty()) {
    const Leg& leg = *leg_at(time);
    move = leg.move;
    move.pose.position += (time - leg.begin) * move.velocity;
    move.pose.rotation = rotation_by((time - leg.begin) * move.spin) * move.pose.rotation;
  }
  const auto [sine, cosine] = portable::sin_cos(oscillation_.frequency * time);
  move.pose.position += sine * oscillation_.amplitude;
  const double rate = kRadiansPerTurn * oscillation_.frequency;
  move.velocity += (rate * cosine) * oscillation_.amplitude;
  move.acceleration = (-rate * rate * sine) * oscillation_.amplitude;
  return move;
}

double WallScript::top_speed(const Outline& outline, double from, double to) const {
  double speed = 0;
  for (auto leg = legs_.empty() ? legs_.end() : leg_at(from); leg != legs_.end() && leg->begin <= to; ++leg)
    speed = std::max(speed, outline.top_speed(leg->move.velocity, leg->move.spin));
  return speed + kRadiansPerTurn * oscillation_.frequency * outline.top_speed(oscillation_.amplitude, {});
}

bool WallScript::turns_across(Vec3 axis) const {
  return std::ranges::any_of(legs_, [=](const Leg& leg) {
    return axis == Vec3{} ? leg.move.spin != Vec3{} : !are_parallel(leg.move.spin, axis);
  });
}

bool WallScript::moves_along(Vec3 direction) const {
  return !are_perpendicular(oscillation_.amplitude, direction) ||
         std::ranges::any_of(
             legs_, [=](const Leg& leg) { return !are_perpendicular(leg.move.velocity, direction); });
}

}  // namespace carom::walls
