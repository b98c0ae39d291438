#pragma once

#include <span>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/patch.hpp"
#include "walls/wall_finder.hpp"

namespace carom::dynamics {

/// Where balls touch the walls. What a contact does is up to the law.
class Walls {
 public:
  /// A ball is in contact while its gap is less than `reach`. Throws Error for the first wall that is not
  /// valid.
  Walls(const WorldOptions& options, const PeriodicCell& cell, double reach);

  void set_time(double time);
  std::span<const walls::MovingWall> all() const { return walls_; }
  /// Whether any is more than a plane.
  bool has_surfaces() const { return has_surfaces_; }

  /// Lists what each ball could reach while it and the walls move by less than `skin` between them. The
  /// patches before `first` keep their lists.
  void find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls, double skin,
                 const parallel::Team& team);
  /// How far a wall may have moved since all were listed.
  double travel() const { return travel_; }

  /// One thread's.
  struct Scratch {
    parallel::Buffer<WallContact> contacts;
    parallel::Buffer<double> history;
    std::vector<walls::ClosestPoint> points;
  };

  /// Replaces the wall contacts of one patch. Those that go on keep their history and their load. The walls'
  /// velocities are those of `lag` ago, and `anchors` are where the balls were when they were listed.
  void find_contacts(Patch& patch, std::size_t index, const BallStore& balls, const Vec3* anchors, double lag,
                     Scratch& scratch) const;

 private:
  void find_closest_points(std::span<const walls::NearPart> parts, const Sphere& ball, Vec3 anchor,
                           std::vector<walls::ClosestPoint>& points) const;
  WallContact contact_at(const walls::ClosestPoint& closest, const walls::NearPart& near,
                         const Sphere& ball) const;
  void turn_back(WallContact& contact, const BallStore& balls, double lag) const;

  const PeriodicCell& cell_;
  std::vector<walls::MovingWall> walls_;
  walls::WallFinder finder_;
  double reach_;
  bool has_surfaces_ = false;
  double time_ = 0;
  double listed_at_ = 0;
  double travel_ = 0;
};

}  // namespace carom::dynamics
