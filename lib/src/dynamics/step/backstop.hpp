#pragma once

#include <vector>

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/state/load_totals.hpp"
#include "dynamics/step/flow/outlets.hpp"
#include "dynamics/step/setup.hpp"
#include "dynamics/step/trouble.hpp"

namespace carom::dynamics {

/// Keeps each ball's center on its own side of every wall, however soft the ball is or hard it is pressed.
///
/// It follows the way of the center by its distance from each part, so no edge or vertex can leak. Steps are
/// short near walls, and so only a ball that is already deep in one needs it.
class Backstop {
 public:
  /// If not, the next hold() moves no ball.
  static bool is_needed(std::span<const Patch> patches);

  /// Call before the balls and the walls move.
  void watch(const Setup& setup, const Walls& walls, std::span<const Patch> patches, const BallStore& balls);

  /// Call after. Puts back each ball that has come too close to a wall, and bounces it if it is soft.
  /// All processes call it together.
  Trouble hold(const Setup& setup, Walls& walls, BallStore& balls);
  /// What the bounces of the latest hold() have done to the walls.
  void add_reactions(const Setup& setup, const Walls& walls, LoadTotals& totals) const;

  /// By the latest hold(), ascending.
  std::span<const Detour> held() const { return held_; }

 private:
  /// A part that a ball overlaps, as the move begins.
  struct Side {
    Slot slot;
    std::uint32_t wall;
    std::uint32_t part;
    /// From the center to the image that the wall sees.
    Vec3 to_image;
    /// In the coordinates of the wall's parts.
    Vec3 start;
    ClosestPoint closest;
    /// Of the center, in the world.
    Vec3 from;
    /// That of its clump, if it is in one.
    Pose clump_pose;
    /// What the wall has given the ball.
    Vec3 impulse{};
    /// Whether the ball must still bounce off it, since it is a wall that gives way.
    bool awaits_bounce = false;
  };

  struct Bounce;

  static bool blocks(const Side& side, const walls::MovingWall& wall, const Sphere& ball);
  /// For one ball or clump. False if there was no need.
  static bool put_back(const Setup& setup, const Walls& walls, std::span<Side> sides, BallStore& balls,
                       Trouble& trouble);
  void bounce_off_free_walls(const Setup& setup, Walls& walls, BallStore& balls);

  /// By slot, and then the nearest first.
  std::vector<Side> sides_;
  std::vector<Detour> held_;
};

}  // namespace carom::dynamics
