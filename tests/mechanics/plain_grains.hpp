#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "mechanics/scenes.hpp"

namespace carom::test {

/// Hooke and Hertz as docs/reference/contact-laws.md states them: every ball against every other, one after
/// another. Its walls are planes that slide, and tubes about the z axis that turn and hold the balls inside.
class PlainGrains {
 public:
  explicit PlainGrains(const Scene& scene) : balls(scene.balls), options_(scene.options) {
    const auto take = [&](const auto& law) {
      if constexpr (requires { law.kn; }) {
        given_ = {law.kn, law.kt, law.gamma_n, law.gamma_t, law.friction, law.rolling_friction};
        corrected_ = law.corrected_friction || !options_.materials.empty();
      }
    };
    std::visit(take, options_.law);
    find_loads(0);
  }

  void step() {
    kick();
    for (Ball& ball : balls) ball.center += options_.dt * ball.velocity;
    time_ += options_.dt;
    find_loads(options_.dt);
    kick();
  }

  std::vector<Ball> balls;
  /// How often a contact has been worked out, with balls and with walls.
  int meetings = 0;
  int wall_meetings = 0;

 private:
  /// For one contact: stiffnesses, dashpots and frictions.
  struct Constants {
    double kn, kt, normal_damping, tangent_damping, friction, rolling_friction;
  };
  struct Memory {
    Vec3 sliding, rolling, normal;
  };
  /// Ball a against another ball or a wall.
  struct Contact {
    Vec3 normal, split_by, velocity, spin_a, spin_b;
    double overlap, radius, mass, lever_a, lever_b;
    std::uint32_t type_a, type_b;
  };
  struct Loads {
    Vec3 force, torque_a, torque_b;
  };
  using Key = std::pair<std::size_t, std::size_t>;

  static Vec3 unit(Vec3 v) { return v / length(v); }
  static Vec3 capped(Vec3 v, double limit) { return length(v) > limit ? limit * unit(v) : v; }
  static Vec3 across(Vec3 normal, Vec3 v) { return v - dot(v, normal) * normal; }
  bool is_hertz() const { return std::holds_alternative<Hertz>(options_.law); }

  void kick() {
    for (std::size_t k = 0; k < balls.size(); ++k) {
      Ball& ball = balls[k];
      if (ball.frozen) continue;
      ball.velocity += 0.5 * options_.dt * (options_.gravity + forces_[k] / *ball.mass);
      ball.spin += 0.5 * options_.dt * torques_[k] / (0.4 * *ball.mass * ball.radius * ball.radius);
    }
  }

  /// `dt` is 0 before the first step.
  void find_loads(double dt) {
    forces_.assign(balls.size(), {});
    torques_.assign(balls.size(), {});
    std::map<Key, Memory> memories;
    for (std::size_t a = 0; a < balls.size(); ++a) {
      for (std::size_t b = a + 1; b < balls.size() + options_.walls.size(); ++b) {
        const bool is_wall = b >= balls.size();
        Memory memory = memories_.contains({a, b}) ? memories_.at({a, b}) : Memory{};
        const Contact contact = is_wall ? with_wall(balls[a], options_.walls[b - balls.size()], memory, dt)
                                        : with_ball(balls[a], balls[b], dt);
        if (contact.overlap <= 0 || (balls[a].frozen && (is_wall || balls[b].frozen))) continue;
        const Loads loads = apply_law(contact, memory, dt);
        memories[{a, b}] = memory;
        ++(is_wall ? wall_meetings : meetings);
        forces_[a] += loads.force;
        torques_[a] += loads.torque_a;
        if (is_wall) continue;
        forces_[b] -= loads.force;
        torques_[b] += loads.torque_b;
      }
    }
    memories_ = memories;
  }

  Contact with_ball(const Ball& a, const Ball& b, double dt) const {
    Vec3 apart = a.center - b.center;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (const double period = options_.domain.period[axis]; period > 0)
        apart[axis] = std::remainder(apart[axis], period);
    }
    const Vec3 velocity = a.velocity - b.velocity;
    const double reach = a.radius + b.radius;
    const double squeeze = corrected_ ? length(apart) / reach : 1;
    return {.normal = unit(apart),
            .split_by = unit(corrected_ ? apart - 0.5 * dt * velocity : apart),
            .velocity = velocity,
            .spin_a = a.spin,
            .spin_b = b.spin,
            .overlap = reach - length(apart),
            .radius = a.radius * b.radius / reach,
            .mass = 1 / ((a.frozen ? 0 : 1 / *a.mass) + (b.frozen ? 0 : 1 / *b.mass)),
            .lever_a = squeeze * a.radius,
            .lever_b = squeeze * b.radius,
            .type_a = a.type,
            .type_b = b.type};
  }

  Contact with_wall(const Ball& ball, const Wall& wall, const Memory& memory, double dt) const {
    const auto* plane = std::get_if<Plane>(&wall.shape);
    const Vec3 outward{ball.center.x, ball.center.y, 0};
    const Vec3 normal = plane != nullptr ? unit(plane->normal) : -unit(outward);
    const double distance = plane != nullptr ? dot(ball.center - plane->point - time_ * wall.velocity, normal)
                                             : std::get<Cylinder>(wall.shape).radius - length(outward);
    const Vec3 earlier = corrected_ && memory.normal != Vec3{} ? memory.normal : normal;
    const Vec3 point =
        ball.center - (corrected_ ? 0.5 * dt : 0) * ball.velocity - 0.5 * ball.radius * (normal + earlier);
    return {.normal = normal,
            .split_by = unit(normal + earlier),
            .velocity = ball.velocity - wall.velocity - cross(wall.spin, point),
            .spin_a = ball.spin,
            .spin_b = wall.spin,
            .overlap = ball.radius - distance,
            .radius = ball.radius,
            .mass = *ball.mass,
            .lever_a = ball.radius,
            .lever_b = 0,
            .type_a = ball.type,
            .type_b = wall.type};
  }

  Constants constants_of(const Contact& contact, double parting) const {
    const double mass = contact.mass;
    if (options_.materials.empty()) {
      const double c = is_hertz() ? std::sqrt(contact.radius * contact.overlap) : 1;
      return {c * given_.kn,
              c * given_.kt,
              c * mass * given_.normal_damping,
              c * mass * given_.tangent_damping,
              given_.friction,
              given_.rolling_friction};
    }
    const Material& a = options_.materials.at(contact.type_a - 1);
    const Material& b = options_.materials.at(contact.type_b - 1);
    const auto give = [](const Material& m) {
      return (1 - m.poissons_ratio * m.poissons_ratio) / m.youngs_modulus;
    };
    const auto shear_give = [](const Material& m) {
      return 2 * (2 - m.poissons_ratio) * (1 + m.poissons_ratio) / m.youngs_modulus;
    };
    const double c = is_hertz() ? std::sqrt(contact.radius * contact.overlap) : contact.radius / 10;
    const double kn = c * 4 / 3 / (give(a) + give(b));
    const double kt = c * 8 / (shear_give(a) + shear_give(b));
    const double log = std::log(std::sqrt(a.restitution * b.restitution));
    const double beta = -log / std::hypot(log, std::numbers::pi);
    const double dashpot = beta * std::sqrt((is_hertz() ? 5 : 4) * mass * kn);
    const double steps_deep = std::min(contact.overlap / (std::abs(parting) * options_.dt), 2.0);
    return {
        kn,
        kt,
        dashpot / (1 + dashpot * options_.dt / (4 * mass)) * std::min(1.5 * steps_deep, 2 - 0.5 * steps_deep),
        beta * std::sqrt((is_hertz() ? 10.0 / 3 : 4) * mass * kt),
        std::sqrt(a.friction * b.friction),
        a.rolling_friction > 0 ? std::sqrt(a.rolling_friction * b.rolling_friction) : 0};
  }

  Loads apply_law(const Contact& contact, Memory& memory, double dt) const {
    const Vec3 n = memory.normal = contact.normal;
    const double parting = dot(contact.velocity, contact.split_by);
    const Constants law = constants_of(contact, parting);
    const double push = law.kn * contact.overlap - law.normal_damping * parting;
    const double earlier = std::max(contact.overlap + dt * parting, 0.0);
    const double carried =
        is_hertz() ? (3 * contact.overlap + 5 * earlier) / (5 * contact.overlap + 3 * earlier) : 1;

    const auto corrected = [&](Vec3& spring, Vec3 speed, double friction) {
      const double limit = friction * std::max(push, 0.0);
      spring = carried * spring + 0.5 * (1 + carried) * dt * speed;
      if (spring != Vec3{}) spring = capped(length(spring) * unit(across(n, spring)), limit / law.kt);
      return capped(-law.kt * spring - law.tangent_damping * across(n, speed), limit);
    };
    const auto as_lammps = [&](Vec3& spring, Vec3 speed, double friction) {
      spring = across(n, spring + dt * speed);
      const Vec3 holding = -law.kt * spring - law.tangent_damping * speed;
      const Vec3 force = capped(holding, friction * std::abs(push));
      if (force != holding && dt > 0) spring = -(force + law.tangent_damping * speed) / law.kt;
      return force;
    };
    const Vec3 slip =
        across(contact.split_by, contact.velocity) -
        cross(contact.lever_a * contact.spin_a + contact.lever_b * contact.spin_b, contact.split_by);
    const Vec3 friction = corrected_ ? corrected(memory.sliding, slip, law.friction)
                                     : as_lammps(memory.sliding, slip, law.friction);
    const Vec3 roll = contact.radius * cross(contact.spin_a - contact.spin_b, contact.split_by);
    const Vec3 couple = contact.radius * cross(n, corrected(memory.rolling, roll, law.rolling_friction));
    return {push * n + friction, contact.lever_a * cross(friction, n) + couple,
            contact.lever_b * cross(friction, n) - couple};
  }

  WorldOptions options_;
  Constants given_{};
  bool corrected_ = false;
  double time_ = 0;
  std::map<Key, Memory> memories_;
  std::vector<Vec3> forces_, torques_;
};

}  // namespace carom::test
