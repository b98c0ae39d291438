#pragma once

#include <optional>
#include "dynamics/step/setup.hpp"
#include "dynamics/step/trouble.hpp"
#include "geometry/problem.hpp"
#include "search/travel.hpp"

namespace carom::dynamics {

/// Velocity Verlet, for a step of one length: half a kick, a drift, half a kick. A kick takes the balls'
/// loads, if they have any. Threads may work on separate patches at once.
class Integrator {
 public:
  /// The halves of a kick that one sweep over the balls gives around its drift.
  struct Kicks {
    int before;
    int after;

    friend constexpr bool operator==(const Kicks&, const Kicks&) = default;
  };

  struct Drift {
    /// How far the balls are from their anchors.
    Travel travel{};
    /// Bounds on those that they drifted with.
    Travel velocities{};
    /// A ball that would leave the range of coordinates stops instead.
    Trouble trouble{};

    void add(const Drift& other) {
      travel.add(other.travel);
      velocities.add(other.velocities);
      trouble.add(other.trouble);
    }
  };

  /// What a cell that deforms does to a ball, by its offset from the origin.
  struct Deformation {
    Vec3 origin;
    /// To its velocity as it drifts.
    Gradient kick;
    /// After the drift. Velocities count from the flow, and travel from an anchor that has followed the
    /// strain.
    Gradient flow, strain;
  };

  Integrator(const Setup& setup, double dt);
  void set_deformation(const Deformation& deformation) { constants_.deformation = deformation; }
  double dt() const { return constants_.dt; }

  Drift drift(Kicks kicks, RowRange slots, const Vec3* anchors, BallStore& balls) const;
  /// Half a kick, whose result goes to `kicked`, by slot. That may be the balls' own motion.
  void kick(const Patch& patch, const BallStore& balls, Motion* kicked) const;

  struct Constants {
    double dt;
    Vec3 of_gravity;
    Vec3 farthest;
    bool may_have_points;
    Flatness flatness;
    std::optional<Deformation> deformation{};
  };
  const Constants& constants() const { return constants_; }

 private:
  Constants constants_;
};

}  // namespace carom::dynamics
