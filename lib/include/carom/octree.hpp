#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/box.hpp"
#include "carom/detail/empty_braces.hpp"
#include "carom/export.h"
#include "carom/pair.hpp"
#include "carom/ray.hpp"
#include "carom/results/answers.hpp"
#include "carom/shapes.hpp"
#include "carom/wall.hpp"

namespace carom {

/// The first three options change the speed and never a result. The others are those of SearchOptions.
struct OctreeOptions {
  /// A cube with more balls than this splits, if that would part them. At least 1.
  int split_above = 64;
  /// A cube with fewer balls than this takes its children back. From 1 to `split_above`.
  int merge_below = 24;
  /// The most levels below the root, from 0 to 1024. Empty space takes none.
  int max_depth = 1024;

  bool strict = false;
  double margin = 0;
  /// The most threads that a batch of queries uses; 0 takes those of the caller's TBB arena.
  int threads = 0;

  /// A longer list is refused before it is allocated. The default is 4 GiB of pairs.
  std::uint64_t max_pairs = std::uint64_t{1} << 28;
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
class CAROM_API Octree {
 public:
  /// Whether a ball can be hit; an empty filter accepts all. In a batch it is told the query's place too.
  using Filter = std::function<bool(Id)>;
  using BatchFilter = std::function<bool(std::size_t query, Id)>;

  /// An empty tree. Throws Error for an option out of range.
  explicit Octree(const OctreeOptions& options = {});
  explicit Octree(detail::EmptyBraces /*defaults*/) : Octree() {}
  /// Copies `balls`, with their rows as ids. Quicker than inserting them. Throws Error for the first bad one.
  explicit Octree(const BallView& balls, const OctreeOptions& options = {});
  /// The same, with an id for each row. Throws Error if one repeats.
  Octree(const BallView& balls, std::span<const Id> ids, const OctreeOptions& options = {});
  /// Balls that have ids keep them. A template, so that columns in braces still make a BallView.
  template <std::same_as<Balls> Owned>
  explicit Octree(const Owned& balls, const OctreeOptions& options = {}) : Octree(balls, balls.id, options) {}
  Octree(Octree&&) noexcept;
  Octree& operator=(Octree&&) noexcept;
  ~Octree();

  /// Throws Error for a number out of range, or an id that is taken.
  void insert(Id id, const Sphere& ball);
  /// These three throw Error for a number out of range, or an id that is not there.
  void move(Id id, Vec3 center);
  void replace(Id id, const Sphere& ball);
  void remove(Id id);
  void remove(detail::EmptyBraces) = delete;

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
  std::vector<Id> near_wall(const Plane& wall) const;
  /// Visits each cube before its children. `visit` must not change the tree.
  void visit_cubes(const std::function<void(const OctreeCube&)>& visit) const;

  // Queries. Ties go to the lower id. Each throws Error for a number out of range.

  /// The balls that touch a solid, with the tree's margin and strictness. Ascending.
  std::vector<Id> overlapping(const Sphere& ball) const;
  /// A template, so that `{center, radius}` is a ball, though a box could be spelled so too.
  template <class = void>
  std::vector<Id> overlapping(const Box& box) const {
    return overlapping_box(box);
  }
  /// The earliest hit on a ball that `accept` lets through. One that touches at the start has time 0.
  std::optional<BallHit> first_hit(const Ray& ray, const Filter& accept = {}) const;
  std::optional<BallHit> first_hit(const Sweep& sweep, const Filter& accept = {}) const;
  /// Whether there is such a hit, which is quicker to tell.
  bool any_hit(const Ray& ray, const Filter& accept = {}) const;
  bool any_hit(const Sweep& sweep, const Filter& accept = {}) const;
  /// The first touch of each ball on the way, by time.
  std::vector<BallHit> all_hits(const Ray& ray) const;
  std::vector<BallHit> all_hits(const Sweep& sweep) const;
  /// The `count` nearest balls, or all if there are fewer, by distance. None is farther than `within`.
  std::vector<NearBall> nearest(Vec3 point, std::size_t count, DistanceTo to = DistanceTo::surface,
                                double within = kAnyDistance) const;

  // The same for many queries, in parallel. Answer k is for query k. `accept` is called from several threads
  // at once. An Error names the first bad query.

  std::vector<std::vector<Id>> overlapping(std::span<const Sphere> balls) const;
  std::vector<std::vector<Id>> overlapping(std::span<const Box> boxes) const;
  std::vector<std::optional<BallHit>> first_hit(std::span<const Ray> rays,
                                                const BatchFilter& accept = {}) const;
  std::vector<std::optional<BallHit>> first_hit(std::span<const Sweep> sweeps,
                                                const BatchFilter& accept = {}) const;
  std::vector<bool> any_hit(std::span<const Ray> rays, const BatchFilter& accept = {}) const;
  std::vector<bool> any_hit(std::span<const Sweep> sweeps, const BatchFilter& accept = {}) const;
  std::vector<std::vector<BallHit>> all_hits(std::span<const Ray> rays) const;
  std::vector<std::vector<BallHit>> all_hits(std::span<const Sweep> sweeps) const;
  std::vector<std::vector<NearBall>> nearest(std::span<const Vec3> points, std::size_t count,
                                             DistanceTo to = DistanceTo::surface,
                                             double within = kAnyDistance) const;

 private:
  std::vector<Id> overlapping_box(const Box& box) const;

  struct CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace carom
