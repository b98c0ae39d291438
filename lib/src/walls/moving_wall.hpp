#pragma once

#include <string>

#include "geometry/frame.hpp"
#include "geometry/periodic_cell.hpp"
#include "walls/wall_parts.hpp"

namespace carom::walls {

/// A wall at one time. Its pose comes from the time alone, so no error builds up over a run.
class MovingWall {
 public:
  /// Starts at time 0. Throws Error as "<name>: ...".
  MovingWall(const Wall& wall, const PeriodicCell& cell, const std::string& name);

  void set_time(double time);

  const WallParts& parts() const { return parts_; }
  /// Whether the time makes any difference to it.
  bool has_times() const { return start_ < stop_ || remove_at_ < kNever; }
  bool is_present() const { return time_ < remove_at_; }

  /// Between the world and the coordinates of parts(). Exact for a wall that has not moved.
  Vec3 point_home(Vec3 point) const { return moved_for_ == 0 ? point : pivot_ + frame_.point_in(point); }
  Vec3 point_out(Vec3 home) const { return moved_for_ == 0 ? home : frame_.point_out(home - pivot_); }
  Vec3 direction_home(Vec3 direction) const {
    return moved_for_ == 0 ? direction : frame_.direction_in(direction);
  }
  Vec3 direction_out(Vec3 home) const { return moved_for_ == 0 ? home : frame_.direction_out(home); }

  /// A periodic cell follows the wall by this much, so that the wall repeats wherever it is.
  Vec3 cell_shift() const { return cell_shift_; }

  Vec3 pivot() const { return frame_.origin; }
  Vec3 spin() const { return is_moving_ ? spin_ : Vec3{}; }
  Vec3 velocity_at(Vec3 point) const {
    return is_moving_ ? velocity_ + cross(spin_, point - pivot()) : Vec3{};
  }

  /// Of any point of its surface, unless it is a plane. Then it is the speed along the normal.
  double top_speed() const { return top_speed_; }
  /// Whether it is a plane that turns, and so has no top speed.
  bool tilts() const { return tilts_; }

  /// How its shape moves while it does. A cylinder that spins on its own axis stays in place.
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

 private:
  double moved_by(double time) const;
  void check_fits(const std::string& name) const;

  WallParts parts_;
  PeriodicCell cell_;
  Vec3 velocity_, spin_, pivot_;
  double start_, stop_, remove_at_;
  double top_speed_ = 0;
  bool tilts_ = false;
  ShapeMotion shape_motion_{};

  double time_ = 0;
  double moved_for_ = 0;
  bool is_moving_ = false;
  Frame frame_{};
  Vec3 cell_shift_;
};

/// Whether a wall ever moves, and is not just a plane that slides along itself.
bool pushes_balls(const Wall& wall);

}  // namespace carom::walls
