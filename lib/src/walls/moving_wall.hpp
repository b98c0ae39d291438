#pragma once

#include <memory>
#include <string>

#include "geometry/periodic_cell.hpp"
#include "walls/wall_response.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::walls {

/// A wall at one time. Its given motion comes from the time alone, so no error builds up over a run. That
/// starts from the place in its WallState, which only a host, a change of motion or its response moves.
class MovingWall {
 public:
  /// Starts at time 0, with the `parts` of its shape if they have been made already. Throws Error as "<name>:
  /// ...".
  MovingWall(const Wall& wall, const PeriodicCell& cell, const std::string& name,
             std::shared_ptr<const WallParts> parts = {});

  void set_time(double time);
  const WallState& state() const { return state_; }
  /// Throws Error if the wall cannot be turned so.
  void set_state(const WallState& state);

  const WallParts& parts() const { return *parts_; }
  /// Whether the time makes any difference to it.
  bool has_times() const { return start_ < stop_ || remove_at_ < kNever; }
  std::array<double, 3> times() const { return {start_, stop_, remove_at_}; }
  bool is_present() const { return time_ < remove_at_; }

  /// Between the world and the coordinates of parts(). Exact for a wall that has not moved.
  Vec3 point_home(Vec3 point) const { return is_home_ ? point : pivot_ + frame_.point_in(point); }
  Vec3 point_out(Vec3 home) const { return is_home_ ? home : frame_.point_out(home - pivot_); }
  Vec3 direction_home(Vec3 direction) const { return is_home_ ? direction : frame_.direction_in(direction); }
  Vec3 direction_out(Vec3 home) const { return is_home_ ? home : frame_.direction_out(home); }
  PlacedWall placed() const { return {parts_, {point_out({}), frame_.axes}}; }
  /// The same, but also turned by a spin that leaves its shape in place, as a drum's does.
  PlacedWall placed_as_surface() const;
  /// What takes parts() to where they are.
  Pose pose() const;
  /// Puts them there instead.
  void move_to(const Pose& pose);

  /// A periodic cell follows the wall by this much, so that the wall repeats wherever it is.
  Vec3 cell_shift() const { return cell_shift_; }

  Vec3 pivot() const { return frame_.origin; }
  /// About the pivot.
  const Frame& frame() const { return frame_; }
  /// Of the pivot, from where the options have it.
  Vec3 shift() const { return frame_.origin - pivot_; }
  Vec3 spin() const { return spin_now_; }
  Vec3 velocity_at(Vec3 point) const {
    return is_moving_ ? velocity_now_ + cross(spin_now_, point - pivot()) : Vec3{};
  }
  /// The acceleration of its oscillation.
  Vec3 shaking() const { return is_moving_ ? acceleration_now_ : Vec3{}; }
  /// As velocity_at(), with that of a belt.
  Vec3 surface_velocity_at(Vec3 point, Vec3 normal) const;

  /// Of any point of its surface, as far as the options tell. Of a plane, only a belt's counts along it.
  double top_speed() const;
  /// Whether it is a plane that turns, and so has no top speed.
  bool tilts() const { return tilts_; }

  /// How its velocity and spin move its shape while they do. A cylinder that spins on its own axis stays in
  /// place.
  struct ShapeMotion {
    Vec3 velocity;
    Vec3 spin;
    /// All of the shape lies this close to the pivot.
    double radius;
    /// No part comes toward a point faster than this, unless the wall tilts().
    double top_speed;
  };
  const ShapeMotion& shape_motion() const { return shape_motion_; }
  /// For how long it moves between two times.
  double moving_time(double from, double to) const { return moved_by(to) - moved_by(from); }
  bool moves_throughout(double from, double to) const { return start_ <= from && to <= stop_; }

  /// Whether a script or its response moves it too.
  bool is_unsteady() const { return response_ || !script_.empty(); }
  /// What those can add to the speed of its shape, within so long from now.
  double unsteady_speed(double duration) const { return is_unsteady() ? bound_unsteady_speed(duration) : 0; }
  /// How far a point of the shape may have come toward any other, since it had that frame().
  double travel_since(const Frame& earlier) const;
  const Outline& outline() const { return outline_; }

  /// Null unless it has a mass or a servo, which the rest need.
  const WallResponse* response() const { return response_ ? &*response_ : nullptr; }
  /// Whether it responds at the present time.
  bool is_free() const { return response_ && is_moving_ && is_present(); }
  void bear(const Reaction& reaction, Vec3 gravity, double area) {
    response_.value().bear(reaction, gravity, area);
  }
  void strike(Vec3 point, Vec3 impulse);
  /// The opening kick and the drift, which a set_time() must follow. These two return false if the wall
  /// would leave the range of numbers, and has been stopped.
  bool advance(double duration);
  bool close(double duration);

 private:
  bool take_unless_astray(const WallState& next);
  double moved_by(double time) const;
  void describe_motion();
  void check_fits() const;
  double bound_unsteady_speed(double duration) const;

  std::string name_;
  std::shared_ptr<const WallParts> parts_;
  PeriodicCell cell_;
  Vec3 given_velocity_, spin_, surface_velocity_, pivot_;
  double start_, stop_, remove_at_;
  WallScript script_;
  std::optional<WallResponse> response_;
  WallState state_;

  // These follow from the state.
  Frame base_{};
  /// Without what is free.
  Vec3 velocity_;
  Outline outline_;
  double top_speed_ = 0;
  bool tilts_ = false;
  ShapeMotion shape_motion_{};

  double time_ = 0;
  bool is_home_ = true;
  bool is_moving_ = false;
  Frame frame_{};
  Vec3 velocity_now_, spin_now_, acceleration_now_;
  Vec3 cell_shift_;
};

/// Whether a wall has any motion.
bool moves(const Wall& wall);
/// Whether a wall ever moves, and is not just a plane that slides along itself.
bool pushes_balls(const Wall& wall);

}  // namespace carom::walls
