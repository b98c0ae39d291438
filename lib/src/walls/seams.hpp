#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "parallel/function_ref.hpp"
#include "walls/moving_wall.hpp"

namespace carom::walls {

/// How much of what a law gives for a contact acts, where it has a seam with another.
struct SeamShare {
  double of_load = 1;
  double of_energy = 1;
  /// Times the push, a force that acts besides.
  Vec3 lean{};
};

/// A part of a wall that is within a ball's reach.
struct PartInReach {
  Vec3 normal;  ///< In the world, toward the center.
  double distance;
  Vec3 image;  ///< Of the center, as the wall sees it.
  std::uint32_t wall;
  std::uint32_t part;
  SeamShare share{};
};

/// Makes one surface of all the parts that a ball reaches, whichever walls they belong to.
///
/// The ball's energy is that of each part's overlap, less that of the overlap at each joint. The joints are a
/// spanning tree of the deepest points that two parts have in common. So the energy is continuous, and the
/// force is its gradient. On a flat or convex stretch all but one part cancel, however it is divided. Toward
/// a crease the second face sets in from nothing, and in a sharp corner the faces act on their own.
class Seams {
 public:
  /// `relative_push(x)` is the elastic push at x times an overlap, over that at the overlap.
  using PushCurve = parallel::FunctionRef<double(double)>;

  /// Keeps the parts that do not cancel, with their shares, by wall. The result does not depend on their
  /// order.
  void join(std::span<const MovingWall> walls, double radius, double reach, PushCurve relative_push,
            std::vector<PartInReach>& parts);

 private:
  /// A point of one part that others may hold too.
  struct Joint {
    double distance;
    Vec3 offset;  ///< From the ball's center.
    std::size_t part;
  };
  /// Where the region around one part's closest point meets that around a deeper one's.
  struct Saddle {
    Joint joint;
    std::size_t shallower, deeper;
  };

  bool holds(std::size_t part, const Joint& joint) const;
  std::size_t root_of(std::size_t part) const;
  void join_at(const Joint& joint);
  void list_joints();
  void share_out(PushCurve relative_push);

  std::span<const MovingWall> walls_;
  std::span<PartInReach> parts_;
  /// From the center. It is the radius, unless cohesion acts beyond that.
  double radius_ = 0;
  double reach_ = 0;
  double tolerance_ = 0;
  /// By part: a deeper one that it is joined to, or itself.
  std::vector<std::size_t> parents_;
  std::vector<std::uint8_t> cancels_;
  std::size_t roots_ = 0;
  std::vector<Joint> joints_;
  std::vector<Saddle> saddles_;
};

}  // namespace carom::walls
