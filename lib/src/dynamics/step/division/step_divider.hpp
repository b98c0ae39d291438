#pragma once

#include "dynamics/step/clumps/clump_loads.hpp"
#include "dynamics/step/division/census.hpp"
#include "dynamics/step/division/survey.hpp"
#include "parallel/function_ref.hpp"

namespace carom::dynamics {

/// Decides how long the next part of a step may be: the longest that suits every encounter that can happen in
/// it. That follows from the state alone. Bounds that the step gathers on its way mostly show that the whole
/// will do, and only where they do not are the encounters surveyed.
class StepDivider {
 public:
  explicit StepDivider(const Setup& setup);

  /// Call when balls have come, or the host has changed their motion or forces.
  void note_new_balls() {
    has_census_ = false;
    note_change();
  }
  void note_change() {
    has_bounds_ = false;
    agreed_.reset();
  }

  /// Call after each part of `length`, with the velocities that the drift or a collision has left, and the
  /// greatest force of contacts and the coupling.
  void note_part(double length, const Travel& velocities, double most_force, const ClumpPace& clumps);

  /// Of all the balls and walls of one process, or of all.
  struct Bounds {
    BallPace balls{};
    /// How far a velocity may be from those.
    double slack = 0;
    Walls::Pace walls{};

    void add(const Bounds& other) {
      balls.add(other.balls);
      slack = std::max(slack, other.slack);
      walls.add(other.walls);
    }
  };

  /// Of this process, for a next part of so many halvings.
  Bounds own_bounds(const Outlook& world, Halvings halvings) const;
  /// With those of all processes for the longest next part, next_part() mostly needs no message.
  void agree_on(const Bounds& of_all) { agreed_ = of_all; }

  /// What a survey needs done to the world. All processes do the last two together.
  struct Preparations {
    /// Gives the closing kick.
    parallel::FunctionRef<void()> close_own;
    /// The same, and brings the ghosts up to date.
    parallel::FunctionRef<void()> close_all;
    parallel::FunctionRef<void()> rebuild;
  };

  /// More than StepParts::kMostHalvings if no part will do. All processes ask together.
  [[gnu::noinline]] Need next_part(const Outlook& world, const StepParts& parts, const Preparations& prepare);
  /// If that has needed no message: bounds on how far the drift of the part moves any process's balls.
  const std::optional<Travel>& foreseen_drift() const { return foreseen_drift_; }

 private:
  Bounds bounds_for(const Outlook& world, Halvings halvings) const;
  std::optional<double> suspect_mass(const Outlook& world, const Bounds& bounds, const StepRule& rule,
                                     Halvings halvings) const;
  void measure(const Outlook& world, const Preparations& prepare);
  Need search(const Outlook& world, const StepRule& rule, Halvings fewest, const Preparations& prepare);
  Halvings fewest_in_cell(const Outlook& world) const;

  std::vector<std::uint32_t> wall_materials_;
  double gravity_;
  Census census_;
  Survey survey_;
  bool has_census_ = false;
  bool has_bounds_ = false;
  /// Of this process.
  Bounds own_;
  std::optional<Bounds> agreed_;
  std::optional<Travel> foreseen_drift_;
  /// Of its external forces.
  double external_push_ = 0;
  /// Of all processes, as measure() found it.
  BallPace measured_;
  std::uint64_t measurements_ = 0;
  /// The latest answer. It only says where a search starts.
  Halvings hint_ = StepParts::kMostHalvings;
};

}  // namespace carom::dynamics
