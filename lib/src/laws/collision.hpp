#pragma once

#include <algorithm>
#include <optional>

#include "dynamics/state/ball_store.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::laws {

using dynamics::Motion;

struct Surface {
  double restitution;
  double friction;
};

/// One contact of hard balls during one step. Against a wall, `b` is ignored.
struct Collision {
  Vec3 normal;  ///< Toward ball a.
  Surface surface;
  /// 0 for a frozen ball or a wall, which is then never written to.
  double per_mass_a, per_mass_b;
  double radius_a, radius_b;
  /// Friction acts at this share of each radius, where the two levers meet, and so keeps angular momentum.
  double lever_share;
  /// For a wall, its velocity there.
  std::optional<Vec3> wall_velocity;
  /// The push that the step began with, and as much of it as has not been taken back.
  double support = 0;
  double revocable = 0;
  Vec3 impulse{};  ///< On ball a, so far.

  double mobility() const { return per_mass_a + per_mass_b; }

  void begin_with(double push, Motion& a, Motion& b) {
    support = revocable = push;
    if (push > 0) apply(push * normal, a, b);
  }

  /// Bounces balls that approach, and takes support back from those that part. False if there was no need.
  bool resolve(Motion& a, Motion& b) {
    const Vec3 velocity = a.velocity - wall_velocity.value_or(b.velocity);
    const double approach = -dot(velocity, normal);
    if (approach <= 0 && revocable == 0) return false;
    const double push = approach > 0 ? (1 + surface.restitution) * approach / mobility()
                                     : std::max(approach / mobility(), -revocable);
    revocable += std::min(push, 0.0);
    apply(push * normal, a, b);
    if (surface.friction > 0) rub(a, b);
    return true;
  }

 private:
  /// Stops the slip, as far as Coulomb's law allows for the whole step's push.
  void rub(Motion& a, Motion& b) {
    const Vec3 velocity = a.velocity - wall_velocity.value_or(b.velocity);
    const Vec3 slip = velocity - dot(velocity, normal) * normal -
                      lever_share * cross(radius_a * a.spin + radius_b * b.spin, normal);
    const double push = dot(impulse, normal);
    const Vec3 so_far = impulse - push * normal;
    // A push along the surface of a solid sphere moves that point 7/2 times as much as it moves the center.
    Vec3 wanted = so_far - (1 / ((1 + 2.5 * lever_share * lever_share) * mobility())) * slip;
    const double limit = surface.friction * std::max(push, 0.0);
    if (dot(wanted, wanted) > limit * limit) wanted = (limit / length(wanted)) * wanted;
    const Vec3 drag = wanted - so_far;
    apply(drag, a, b);
    if (per_mass_a > 0) a.spin += (2.5 * lever_share * per_mass_a / radius_a) * cross(drag, normal);
    if (per_mass_b > 0) b.spin += (2.5 * lever_share * per_mass_b / radius_b) * cross(drag, normal);
  }

  void apply(Vec3 on_a, Motion& a, Motion& b) {
    if (per_mass_a > 0) a.velocity += per_mass_a * on_a;
    if (per_mass_b > 0) b.velocity -= per_mass_b * on_a;
    impulse += on_a;
  }
};

}  // namespace carom::laws
