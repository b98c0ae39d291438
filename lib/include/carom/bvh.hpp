#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/box_view.hpp"
#include "carom/detail/empty_braces.hpp"
#include "carom/domain.hpp"
#include "carom/export.h"
#include "carom/ray.hpp"
#include "carom/results/answers.hpp"
#include "carom/shapes.hpp"

namespace carom {

struct BvhOptions {
  /// These two are as in SearchOptions, and are for overlapping().
  bool strict = false;
  double margin = 0;
  /// Open space by default. A periodic cell may be of any size.
  Domain domain{};
  /// The most threads that a build, a refit or a batch uses; 0 takes those of the caller's TBB arena.
  int threads = 0;
  /// A batch whose answers hold more items than this is refused.
  std::uint64_t max_pairs = std::uint64_t{1} << 28;
};

/// A bounding volume hierarchy over a copy of some balls, boxes or triangles: the fast way to ask what is at
/// a place or on a path. Its answers are those of Octree, bit for bit. Its const members are safe from many
/// threads at once. A call that throws Error changes nothing.
class CAROM_API Bvh {
 public:
  /// Whether a shape can be hit; an empty filter accepts all. In a batch it is told the query's place too.
  using Filter = std::function<bool(Id)>;
  using BatchFilter = std::function<bool(std::size_t query, Id)>;

  /// An empty tree of balls. Throws Error for an option out of range.
  explicit Bvh(const BvhOptions& options = {});
  explicit Bvh(detail::EmptyBraces /*defaults*/) : Bvh() {}
  /// Rows become ids. Throws Error for the first shape with a number out of range.
  explicit Bvh(const BallView& balls, const BvhOptions& options = {});
  explicit Bvh(const BoxView& boxes, const BvhOptions& options = {});
  explicit Bvh(std::span<const Triangle> triangles, const BvhOptions& options = {});
  /// The same, with an id for each row. Throws Error if one repeats.
  Bvh(const BallView& balls, std::span<const Id> ids, const BvhOptions& options = {});
  Bvh(const BoxView& boxes, std::span<const Id> ids, const BvhOptions& options = {});
  Bvh(std::span<const Triangle> triangles, std::span<const Id> ids, const BvhOptions& options = {});
  /// Balls that have ids keep them. A template, so that columns in braces still make a BallView.
  template <std::same_as<Balls> Owned>
  explicit Bvh(const Owned& balls, const BvhOptions& options = {}) : Bvh(balls, balls.id, options) {}
  Bvh(Bvh&&) noexcept;
  Bvh& operator=(Bvh&&) noexcept;
  ~Bvh();

  /// Takes the shapes as they are now, in the same rows, which keep their ids. After small moves that is much
  /// quicker than a build. Returns whether it built the tree anew, as it does before queries get slow. Throws
  /// Error for another kind or number of shapes. If memory runs out, the tree is left empty.
  bool refit(const BallView& balls);
  bool refit(const BoxView& boxes);
  bool refit(std::span<const Triangle> triangles);
  /// Balls that have ids bring them along, so they may have come, gone or changed rows.
  template <std::same_as<Balls> Owned>
  bool refit(const Owned& balls) {
    return refit_with_ids(balls, balls.id);
  }

  std::size_t size() const;
  const BvhOptions& options() const;

  // Queries. Ties go to the lower id. Each throws Error for a number out of range.

  /// The shapes that touch a solid, with the tree's margin and strictness. Ascending.
  std::vector<Id> overlapping(const Sphere& ball) const;
  /// A template, so that `{center, radius}` is a ball, though a box could be spelled so too.
  template <class = void>
  std::vector<Id> overlapping(const Box& box) const {
    return overlapping_box(box);
  }
  /// The earliest hit on a shape that `accept` lets through. One that touches at the start has time 0.
  std::optional<BallHit> first_hit(const Ray& ray, const Filter& accept = {}) const;
  std::optional<BallHit> first_hit(const Sweep& sweep, const Filter& accept = {}) const;
  /// Whether there is such a hit, which is quicker to tell.
  bool any_hit(const Ray& ray, const Filter& accept = {}) const;
  bool any_hit(const Sweep& sweep, const Filter& accept = {}) const;
  /// The first touch of each shape on the way, by time. In a periodic domain, that of each image.
  std::vector<BallHit> all_hits(const Ray& ray) const;
  std::vector<BallHit> all_hits(const Sweep& sweep) const;
  /// The `count` nearest shapes, or all if there are fewer, by distance. None is farther than `within`.
  std::vector<NearBall> nearest(Vec3 point, std::size_t count, DistanceTo to = DistanceTo::surface,
                                double within = kAnyDistance) const;

  // The same for many queries, in parallel. Answer k is for query k. `accept` is called from several threads
  // at once. An Error names the first bad query.

  Answers<Id> overlapping(std::span<const Sphere> balls) const;
  Answers<Id> overlapping(std::span<const Box> boxes) const;
  std::vector<std::optional<BallHit>> first_hit(std::span<const Ray> rays,
                                                const BatchFilter& accept = {}) const;
  std::vector<std::optional<BallHit>> first_hit(std::span<const Sweep> sweeps,
                                                const BatchFilter& accept = {}) const;
  std::vector<bool> any_hit(std::span<const Ray> rays, const BatchFilter& accept = {}) const;
  std::vector<bool> any_hit(std::span<const Sweep> sweeps, const BatchFilter& accept = {}) const;
  Answers<BallHit> all_hits(std::span<const Ray> rays) const;
  Answers<BallHit> all_hits(std::span<const Sweep> sweeps) const;
  Answers<NearBall> nearest(std::span<const Vec3> points, std::size_t count,
                            DistanceTo to = DistanceTo::surface, double within = kAnyDistance) const;

 private:
  std::vector<Id> overlapping_box(const Box& box) const;
  bool refit_with_ids(const BallView& balls, std::span<const Id> ids);

  struct CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace carom
