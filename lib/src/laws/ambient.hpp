#pragma once

#include "laws/contact_law.hpp"

namespace carom::laws {

/// What acts on each ball from all around: a fluid's buoyancy and drag, and damping.
class Ambient {
 public:
  /// Throws Error for a constant out of range, or one that would be ignored.
  Ambient(const WorldOptions& options, bool has_force_law);

  bool empty() const { return is_empty_; }

  /// On a ball that has `others` on it besides gravity, at the end of a step of `dt`. Its motion is that of
  /// the middle of the step. Drag goes by the velocity that the closing kick will leave, so no step is too
  /// long for it, and a terminal speed is exact.
  Load load_on(double radius, const dynamics::Motion& motion, const Load& others, double dt) const;

  /// The mass of fluid that a ball displaces.
  double displaced_mass(double radius) const;
  /// In which a slow ball loses most of its speed, at the least.
  double relaxation_time(const GrainExtremes& grains) const;

  /// The torque on a body that is no ball, with all vectors along its principal axes.
  Vec3 torque_on(double radius, Vec3 moments, Vec3 spin, Vec3 others, double dt) const;

 private:
  Fluid fluid_;
  Damping damping_;
  Vec3 gravity_;
  bool is_empty_;
};

}  // namespace carom::laws
