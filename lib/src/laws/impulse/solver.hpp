#pragma once

#include "laws/impulse/collision.hpp"
#include "laws/impulse/schedule.hpp"

namespace carom::laws {

/// What the contacts of hard balls are like.
struct Surfaces {
  /// Where there are no materials.
  Surface given;
  Materials materials;

  Surface at(const dynamics::Patch& patch, std::size_t contact, const dynamics::BallStore& balls) const {
    if (materials.empty()) return given;
    const auto [a, b] = patch.slots(contact);
    const Mixture mixture =
        materials.mix(balls.motion[a].material, a == b ? materials.of_wall(patch.wall_contact(contact).wall)
                                                       : balls.motion[b].material);
    return {mixture.restitution, mixture.friction};
  }
  bool are_elastic() const { return materials.empty() && given.restitution == 1; }
  bool are_smooth() const { return materials.empty() && given.friction == 0; }
};

/// After the force in a contact's history: the push that it starts with, for a whole step.
inline constexpr std::size_t kSupport = CollisionLaw::kForce.width;

/// Sequential impulses. A contact whose balls approach makes them bounce, and the sweeps go on while that
/// matters.
class ImpulseSolver {
 public:
  /// `dt` is that of a whole step.
  ImpulseSolver(const Surfaces& surfaces, double dt, Vec3 gravity)
      : surfaces_(surfaces), dt_(dt), gravity_(gravity) {}

  struct Mode {
    /// Whether lasting contacts begin with the push that they last gave.
    bool bears_loads;
    /// Whether the balls are taken to have met in the middle of the step.
    bool meets_midway;
  };

  /// Changes the velocities and returns the new ones. Records each contact's force and support.
  Travel solve(const Collisions& step, Mode mode);

 private:
  /// An impulse travels a few balls in each sweep.
  static constexpr int kSweeps = 8;

  /// Of the balls in contact. Masses are left out if all is elastic.
  struct Extremes {
    double least_mass = HUGE_VAL;
    double most_mass = 0;
    double least_radius = HUGE_VAL;
    /// What gravity, the host and a wall's turning give one in this step, as an impulse.
    double most_weight = 0;

    void add(const Extremes& other) {
      least_mass = std::min(least_mass, other.least_mass);
      most_mass = std::max(most_mass, other.most_mass);
      least_radius = std::min(least_radius, other.least_radius);
      most_weight = std::max(most_weight, other.most_weight);
    }
    bool has_heavy_balls() const { return most_mass / least_mass > kSweeps; }
  };

  double own_acceleration(const dynamics::BallStore& balls, std::size_t slot) const;
  void share_accelerations(const Collisions& step);
  void prefetch_after(std::size_t k) const;
  Extremes prepare_all(const Collisions& step);
  Extremes prepare(const Collisions& step, dynamics::ContactPlace place, dynamics::Overlap overlap,
                   std::size_t k);
  double prepare_support(const Collisions& step, dynamics::ContactPlace place, std::size_t k, double radius,
                         double depth);
  CollisionRecords records(const Collisions& step);
  void sweep(const Collisions& step, const Extremes& extremes);
  Surface surface_of(std::size_t k) const { return mixtures_.empty() ? surfaces_.given : mixtures_[k]; }
  std::size_t bytes_of_sweep() const;
  double total_of(const Collisions& step, std::size_t count, const auto& place_of) const;
  void mark_stirred(const dynamics::BallStore& balls, std::span<const std::size_t> places);
  void bear_heavy_balls(const Collisions& step, double mass_ratio);
  void record(const Collisions& step, dynamics::Patch& patch, std::size_t contact, std::size_t k,
              double most_weight) const;
  Travel record_all(const Collisions& step, double most_weight);

  const Surfaces& surfaces_;
  double dt_;
  Vec3 gravity_;
  Mode mode_{};
  ImpulseSchedule schedule_;
  // By place in the schedule. All but the first are empty where the law has no use for them.
  parallel::Buffer<Collision> collisions_;
  parallel::Buffer<Surface> mixtures_;
  parallel::Buffer<Support> supports_;
  parallel::Buffer<Rubbing> rubbings_;
  parallel::Buffer<Vec3> jumps_;
  parallel::Buffer<Vec3> wall_velocities_;
  /// As in the latest step. Without loads, only heavy balls need supports.
  bool has_heavy_balls_ = false;
  /// By slot, as bits, so that ghosts get their owners'. Empty if every process can work them out.
  parallel::Buffer<std::uint64_t> accelerations_;
  /// By slot: not 0 for a ball that has had an unsettled contact.
  parallel::Buffer<std::uint64_t> is_stirred_;
};

}  // namespace carom::laws
