#pragma once

#include <functional>
#include <span>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/patch.hpp"
#include "geometry/flatness.hpp"
#include "walls/wall_finder.hpp"

namespace carom::dynamics {

/// Where balls touch the walls. What a contact does is up to the law.
class Walls {
 public:
  /// What they need to know of the law.
  struct Law {
    /// No ball's own is more than this, which may grow while the lists are stale.
    const double& reach;
    /// A ball of this radius is in contact while its gap is less.
    std::function<double(double)> reach_of;
    /// As Seams::PushCurve.
    std::function<double(double)> relative_push;
    /// If so, a new contact takes the history of one that it follows across a seam.
    std::function<bool()> is_soft;
  };

  Walls(const PeriodicCell& cell, Flatness flatness, Law law)
      : cell_(cell), flatness_(flatness), finder_(cell, kMostListedFacets), law_(std::move(law)) {}

  /// Their lists must be made anew after this.
  void replace(std::vector<walls::MovingWall> walls, double time);

  void set_time(double time);
  std::span<const walls::MovingWall> all() const { return walls_; }
  /// The numbers of those whose shape moves. Of several that slide alike, the first stands for all.
  std::span<const std::size_t> movers() const { return movers_; }
  /// The numbers of those that have a mass or a servo.
  std::span<const std::size_t> responders() const { return responders_; }
  walls::MovingWall& responder(std::size_t k) { return walls_[responders_[k]]; }
  /// Whether travel_at() knows what all will do.
  bool are_steady() const { return listed_frames_.empty(); }
  std::vector<WallState> states() const;
  /// The most that any wall shortens the contacts of a ball of some mass.
  struct Haste {
    double of_crowds = 1;
    double mobility = 0;

    double for_mass(double mass) const {
      return mobility > 0 ? std::max(of_crowds, std::sqrt(1 + mass * mobility)) : 1;
    }
  };
  static Haste haste_of(const walls::MovingWall& wall);
  Haste most_haste() const;

  /// Lists what each ball could reach while it and the walls move by less than `skin` between them. The
  /// patches before `first` keep their lists.
  void find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls, double skin,
                 const parallel::Team& team);
  /// By slot, and then by wall.
  std::span<const walls::NearPart> near(std::size_t patch) const {
    return walls_.empty() ? std::span<const walls::NearPart>() : finder_.near(patch);
  }
  /// How far a wall may have come toward a ball since all were listed.
  double travel() const { return travel_; }
  /// A bound on that at a later time, if they are_steady().
  double travel_at(double time) const;

  /// How fast the walls' shapes move at the balls, at most.
  struct Pace {
    double speed = 0;
    double spin = 0;
    /// Whether a wall's spin has been left out, as it may be while the list holds.
    bool needs_list = false;

    void add(const Pace& other) {
      speed = std::max(speed, other.speed);
      spin = std::max(spin, other.spin);
      needs_list = needs_list || other.needs_list;
    }
  };
  /// Within so long from now.
  Pace pace_within(double duration) const;

  /// A part of a wall, and the image of a center that it sees.
  struct SeenPart {
    Vec3 image;
    /// The same, in the coordinates of the wall's parts.
    Vec3 home;
    std::uint32_t wall, part;
  };
  /// One thread's.
  struct Scratch {
    parallel::Buffer<WallContact> contacts;
    parallel::Buffer<double> history;
    std::vector<walls::PartInReach> parts;
    std::vector<SeenPart> outdone;
    walls::Seams seams;
  };

  /// How old the balls' velocities are, which the walls' must match.
  struct Lag {
    double time = 0;
    /// Whether the law asks for the geometry of that time too.
    bool has_geometry = false;
  };
  /// Replaces the wall contacts of one patch. Those that go on keep their history and their load. `anchors`
  /// are where the balls were when they were listed.
  void find_contacts(Patch& patch, std::size_t index, const BallStore& balls, const Vec3* anchors, Lag lag,
                     Scratch& scratch) const {
    find_contacts_among(near(index), patch, balls, anchors, lag, scratch);
  }
  /// The same in the `chosen` patches, for the balls that have contacts. It needs no list, so they may be
  /// anywhere.
  void renew_contacts(std::span<Patch> patches, std::span<const std::size_t> chosen, const BallStore& balls,
                      const parallel::Team& team) const;

 private:
  /// Beyond so many of one mesh, it is quicker to ask its tree in the few steps in which a ball may touch it.
  static constexpr std::size_t kMostListedFacets = 24;

  /// Where the balls were from the pivot of a wall that turns, when they were listed.
  struct Levers {
    double least_clearance = HUGE_VAL;
    double most_speed = 0;

    void add(const Levers& other) {
      least_clearance = std::min(least_clearance, other.least_clearance);
      most_speed = std::max(most_speed, other.most_speed);
    }
  };

  double unsteady_travel() const;
  Levers levers_about(const walls::MovingWall& wall, std::span<const Sphere> balls,
                      const parallel::Team& team) const;
  /// Whether no ball is near any place that a wall's turning could take it to.
  bool turns_out_of_reach(std::size_t wall) const { return levers_[wall].least_clearance > 2 * skin_; }
  double reach_of(const Sphere& ball) const {
    return ball.radius + (law_.reach > 0 ? law_.reach_of(ball.radius) : 0);
  }
  /// Without `anchors`, the balls were listed where they are.
  void find_contacts_among(std::span<const walls::NearPart> listed, Patch& patch, const BallStore& balls,
                           const Vec3* anchors, Lag lag, Scratch& scratch) const;
  void find_parts(std::span<const walls::NearPart> near, const Sphere& ball, Vec3 anchor,
                  Scratch& scratch) const;
  WallContact contact_at(const walls::PartInReach& part, Slot slot, const Sphere& ball) const;
  void match_velocity(WallContact& contact, const BallStore& balls, Lag lag) const;
  void flatten(parallel::Buffer<WallContact>& contacts) const;
  void turn_back(WallContact& contact, const BallStore& balls, double lag) const;

  const PeriodicCell& cell_;
  Flatness flatness_;
  std::vector<walls::MovingWall> walls_;
  /// The numbers of those that change with time in any way.
  std::vector<std::size_t> timed_;
  std::vector<std::size_t> movers_;
  std::vector<std::size_t> responders_;
  std::vector<Levers> levers_;
  /// The unsteady walls as they were when balls were last listed, and how far they had come by then.
  std::vector<std::pair<std::size_t, Frame>> listed_frames_;
  double listed_travel_ = 0;
  walls::WallFinder finder_;
  Law law_;
  double time_ = 0;
  double listed_at_ = 0;
  double skin_ = 0;
  double travel_ = 0;
};

}  // namespace carom::dynamics
