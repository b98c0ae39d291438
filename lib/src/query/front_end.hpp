#pragma once

#include "geometry/shape_limits.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/key_sort.hpp"
#include "query/batch.hpp"
#include "query/kinds.hpp"

namespace carom::query {

inline void check(const Sphere& ball) { check_shape("ball", ball); }
inline void check(const Box& box) { check_shape("box", box); }
inline void check(const Ray& ray) { check_path("ray", ray); }
inline void check(const Sweep& sweep) { check_path("sweep", sweep); }
inline void check(Vec3 point) { check_vector("point", point); }

using Filter = std::function<bool(Id)>;
using BatchFilter = std::function<bool(std::size_t query, Id)>;

/// What nearest() wants besides a point.
struct Wanted {
  std::size_t count;
  DistanceTo to;
  double within;
};

/// The way from a user's query to its answer, for any tree. A tree has a `rule`, a `team`, `size()`, and:
///
///  - `search(query)` for each kind, which offers it every shape that may count;
///  - `best_order(queries, sorter)`, for Batch::order;
///  - `lists<Item>(batch, length, fill)`, which gathers what each `fill(k, found)` leaves in `found`.
///  `length`
///    is that of every list, or kAnyLength.
template <class Tree>
class FrontEnd {
 public:
  explicit FrontEnd(const Tree& tree) : tree_(tree) {}

  /// These take one query, or a span of them.
  template <class Solids>
  auto overlapping(const Solids& solids) const {
    return list<Id>(solids, kAnyLength, [&](const auto& solid, std::vector<Id>& found) {
      Overlap query(solid, tree_.rule, found);
      tree_.search(query);
      query.finish();
    });
  }

  template <class Paths>
  auto all_hits(const Paths& paths) const {
    return list<BallHit>(paths, kAnyLength, [&](const auto& path, std::vector<BallHit>& found) {
      AllHits query(as_sweep(path), found);
      tree_.search(query);
      query.finish();
    });
  }

  template <class Points>
  auto nearest(const Points& points, Wanted wanted) const {
    if (std::isnan(wanted.within)) refuse_number("within", wanted.within, "a distance");
    const std::size_t count = std::min(wanted.count, tree_.size());
    const std::size_t length = wanted.within == kAnyDistance ? count : kAnyLength;
    return list<NearBall>(points, length, [&](Vec3 point, std::vector<NearBall>& found) {
      if (count == 0) return;
      Nearest query(point, count, wanted.to, wanted.within, found);
      tree_.search(query);
      query.finish();
    });
  }

  template <class Path>
  std::optional<BallHit> first_hit(const Path& path, const Filter& accept, bool any_will_do = false) const {
    check(path);
    return find_hit(as_sweep(path), [&](Id id) { return !accept || accept(id); }, any_will_do);
  }

  template <class Path>
  bool any_hit(const Path& path, const Filter& accept) const {
    return first_hit(path, accept, true).has_value();
  }

  template <class Path>
  std::vector<std::optional<BallHit>> first_hit(std::span<const Path> paths,
                                                const BatchFilter& accept) const {
    parallel::KeySort sorter;
    return batch_of(paths, sorter).answer_each([&](std::size_t k) {
      return find_hit(as_sweep(paths[k]), [&](Id id) { return !accept || accept(k, id); }, false);
    });
  }

  template <class Path>
  std::vector<bool> any_hit(std::span<const Path> paths, const BatchFilter& accept) const {
    parallel::KeySort sorter;
    // Threads cannot share a word of bits.
    const std::vector<char> hits = batch_of(paths, sorter).answer_each([&](std::size_t k) {
      const auto hit = find_hit(as_sweep(paths[k]), [&](Id id) { return !accept || accept(k, id); }, true);
      return static_cast<char>(hit.has_value());
    });
    return {hits.begin(), hits.end()};
  }

 private:
  std::optional<BallHit> find_hit(const Sweep& sweep, Accept accept, bool any_will_do) const {
    FirstHit query(sweep, accept, any_will_do);
    tree_.search(query);
    return query.result();
  }

  template <class Query>
  Batch<Query> batch_of(std::span<const Query> queries, parallel::KeySort& sorter) const {
    constexpr std::size_t kChecksInBlock = 4096;
    tree_.team.for_each_block(queries.size(), kChecksInBlock,
                              [&](std::size_t begin, std::size_t end, std::size_t) {
                                for (std::size_t k = begin; k < end; ++k)
                                  on_behalf_of(k, [&] { check(queries[k]); });
                              });
    return {queries, tree_.team, tree_.best_order(queries, sorter)};
  }

  template <class Item, class Query, class Fill>
  std::vector<Item> list(const Query& query, std::size_t /*length*/, const Fill& fill) const {
    check(query);
    std::vector<Item> found;
    fill(query, found);
    return found;
  }

  template <class Item, class Query, class Fill>
  auto list(std::span<const Query> queries, std::size_t length, const Fill& fill) const {
    parallel::KeySort sorter;
    return tree_.template lists<Item>(
        batch_of(queries, sorter), length,
        [&](std::size_t k, std::vector<Item>& found) { fill(queries[k], found); });
  }

  parallel::StandardFloatMode mode_;
  const Tree& tree_;
};

}  // namespace carom::query
