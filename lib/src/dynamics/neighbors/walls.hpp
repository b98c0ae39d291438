#pragma once

#include <span>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/patch.hpp"
#include "dynamics/state/contact_archive.hpp"
#include "walls/wall_finder.hpp"

namespace carom::dynamics {

/// Where balls touch the walls. What a contact does is up to the law.
class Walls {
 public:
  /// Throws Error for the first wall that is not valid.
  Walls(const WorldOptions& options, const PeriodicCell& cell);

  void set_time(double time);
  std::span<const walls::MovingWall> all() const { return walls_; }
  /// Whether any is more than a plane, so that its contacts need their history to keep their spots.
  bool has_surfaces() const { return has_surfaces_; }

  /// Lists what each ball could reach while it and the walls move by less than `skin` between them.
  void find_near(std::span<const Sphere> balls, double skin, const parallel::Team& team);
  /// How far a wall may have moved since then.
  double travel() const { return travel_; }

  /// Call before a loop of find_contacts().
  void make_room(std::size_t workers) { scratch_.resize(workers); }

  /// Where the balls were when they were listed, and what their contacts were if the patch is new since.
  struct History {
    const Vec3* anchors;
    const ContactArchive* archive;
    /// How long ago the walls' velocities are wanted: laws::ContactLaw::velocity_lag after a step, and
    /// otherwise 0.
    double velocity_lag;
  };

  /// Replaces the wall contacts of one patch. Threads may work on separate patches at once.
  void find_contacts(Patch& patch, const BallStore& balls, History history, std::size_t worker);

 private:
  struct Scratch {
    parallel::Buffer<WallContact> previous;
    std::vector<walls::ClosestPoint> points;
    std::vector<WallContact> before;
  };

  void find_closest_points(std::span<const walls::NearPart> parts, const Sphere& ball, Vec3 anchor,
                           std::vector<walls::ClosestPoint>& points) const;
  WallContact contact_at(const walls::ClosestPoint& closest, const walls::NearPart& near,
                         const Sphere& ball) const;
  void turn_back(WallContact& contact, const BallStore& balls, double lag) const;

  const PeriodicCell& cell_;
  std::vector<walls::MovingWall> walls_;
  walls::WallFinder finder_;
  std::vector<Scratch> scratch_;
  bool has_surfaces_ = false;
  double time_ = 0;
  double listed_at_ = 0;
  double travel_ = 0;
};

}  // namespace carom::dynamics
