#pragma once

#include <algorithm>
#include <utility>

#include "dynamics/state/ball_store.hpp"

namespace carom::laws {

using dynamics::Motion;
using dynamics::Slot;

// One contact of hard balls during one step. It is in several records, so that a sweep reads only those that
// its law uses.

/// What acts along the normal.
struct Collision {
  Vec3 normal;  ///< Toward ball a.
  Slot a;
  Slot b;  ///< For a wall, the same as `a`.
  /// On ball a, so far.
  double push;
};

/// The balls of a collision, as an impulse moves them.
struct Colliders {
  Motion& a;
  Motion& b;
  /// 0 for a frozen ball or a wall, which is then never written to.
  double per_mass_a, per_mass_b;

  Colliders(const Collision& collision, Motion* motions)
      : a(motions[collision.a]),
        b(motions[collision.b]),
        per_mass_a(a.frozen != 0 ? 0 : 1 / a.mass),
        per_mass_b(b.frozen != 0 || collision.a == collision.b ? 0 : 1 / b.mass) {}

  double mobility() const { return per_mass_a + per_mass_b; }

  void apply(Vec3 on_a) const {
    if (per_mass_a > 0) a.velocity += per_mass_a * on_a;
    if (per_mass_b > 0) b.velocity -= per_mass_b * on_a;
  }
};

/// The part of a push that bears a load. It does not bounce, and is taken back where the balls would part.
struct Support {
  double held;
  double most;
  /// Speeds below which the contact counts as settled, as the balls approach and as they part.
  double settled_approach, settled_parting;
  /// What the next step may begin with in any case.
  double next_most;

  /// The share of a `needed` push that it takes.
  double take(double needed) {
    const double taken = std::clamp(needed, -held, most - held);
    held += taken;
    return taken;
  }

  bool is_settled(double approach) const {
    return approach <= settled_approach && (held == 0 || -approach <= settled_parting);
  }
};

struct Rubbing {
  /// Friction acts this far from each center, where the two levers meet, and so keeps angular momentum.
  double lever_a, lever_b;
  /// The square of the share of each radius that that is.
  double squared_share;
  Vec3 impulse;  ///< On ball a, so far.

  /// Stops the slip, as far as Coulomb's law allows for the whole step's push. `velocity` is of a's center,
  /// from the other's.
  [[gnu::always_inline]] void rub(const Collision& collision, const Colliders& balls, Vec3 velocity,
                                  double friction) {
    const Vec3 normal = collision.normal;
    const Vec3 slip = velocity - dot(velocity, normal) * normal -
                      cross(lever_a * balls.a.spin + lever_b * balls.b.spin, normal);
    // A push along the surface of a solid sphere moves that point 7/2 times as much as it moves the center.
    Vec3 wanted = impulse - (1 / ((1 + 2.5 * squared_share) * balls.mobility())) * slip;
    const double limit = friction * std::max(collision.push, 0.0);
    const double size = length(wanted);
    wanted = std::min(1.0, limit / size) * wanted;
    apply(wanted - std::exchange(impulse, wanted), normal, balls);
  }

  [[gnu::always_inline]] void apply(Vec3 drag, Vec3 normal, const Colliders& balls) const {
    balls.apply(drag);
    const Vec3 twist = (2.5 * squared_share) * cross(drag, normal);
    if (balls.per_mass_a > 0 && lever_a > 0) balls.a.spin += (balls.per_mass_a / lever_a) * twist;
    if (balls.per_mass_b > 0 && lever_b > 0) balls.b.spin += (balls.per_mass_b / lever_b) * twist;
  }
};

}  // namespace carom::laws
