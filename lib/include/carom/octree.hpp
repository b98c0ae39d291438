#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/box.hpp"
#include "carom/octree_options.hpp"
#include "carom/shapes.hpp"
#include "carom/wall.hpp"

namespace carom {

/// Two balls' ids, the lower first.
struct IdPair {
  Id i;
  Id j;

  friend constexpr auto operator<=>(const IdPair&, const IdPair&) = default;
};

/// One cube of an Octree, as a visitor sees it.
struct OctreeCube {
  /// Along an axis on which the input is flat, the extent of the balls.
  Box bounds{};
  /// 0 for the root.
  int depth = 0;
  /// 8, or 4 for flat input, or 2 for a line; 0 in a leaf.
  int children = 0;
  /// Ascending, and valid during the visit. In a leaf, the balls whose boxes reach into it and that no cube
  /// above has kept. Any other cube keeps the balls that are wider than its children.
  std::span<const Id> balls{};
};

/// A tree of balls that is built once and then kept up. Its const members are safe from many threads at once,
/// and what they find depends only on the balls, not on how they got there. A call that throws Error changes
/// nothing.
class Octree {
 public:
  /// An empty tree. Throws Error for an option out of range.
  explicit Octree(const OctreeOptions& options = {});
  /// Copies `balls`, with their rows as ids. Quicker than inserting them. Throws Error for the first bad one.
  explicit Octree(const BallView& balls, const OctreeOptions& options = {});
  /// The same, with an id for each row. Throws Error if one repeats.
  Octree(const BallView& balls, std::span<const Id> ids, const OctreeOptions& options = {});
  Octree(Octree&&) noexcept;
  Octree& operator=(Octree&&) noexcept;
  ~Octree();

  /// Throws Error for a number out of range, or an id that is taken.
  void insert(Id id, const Sphere& ball);
  /// These three throw Error for a number out of range, or an id that is not there.
  void move(Id id, Vec3 center);
  void replace(Id id, const Sphere& ball);
  void remove(Id id);

  std::size_t size() const;
  bool contains(Id id) const;
  /// Throws Error for an id that is not there.
  Sphere ball(Id id) const;
  const OctreeOptions& options() const;

  /// Pairs that touch, ascending. Throws Error if there are more than `max_pairs`.
  std::vector<IdPair> pairs() const;
  /// Pairs whose bounding boxes meet, once padded for the margin and for rounding. They include pairs().
  std::vector<IdPair> potential_pairs() const;
  /// The balls that reach the wall or come within the margin of it, and any that rounding leaves in doubt.
  /// Ascending. Throws Error for a wall that is not valid.
  std::vector<Id> near_wall(const Wall& wall) const;
  /// Visits each cube before its children. `visit` must not change the tree.
  void visit_cubes(const std::function<void(const OctreeCube&)>& visit) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace carom
