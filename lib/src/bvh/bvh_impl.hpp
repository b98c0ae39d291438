#pragma once

#include <variant>

#include "bvh/rows.hpp"
#include "bvh/shape_set.hpp"
#include "carom/bvh.hpp"
#include "geometry/limits.hpp"
#include "geometry/morton.hpp"
#include "parallel/key_sort.hpp"

namespace carom {

struct Bvh::Impl {
  /// Throws Error for an option out of range.
  explicit Impl(const BvhOptions& given);

  /// These two throw Error for bad shapes or ids, and then change nothing.
  template <class View>
  void build(const View& view, std::span<const Id> new_ids);
  template <class View>
  bool refit(const View& view);

  // For query::FrontEnd.

  std::size_t size() const {
    return std::visit([](const auto& set) { return set.tree().size(); }, shapes);
  }

  template <class Query>
  void search(Query& query) const {
    std::visit([&](const auto& set) { set.search(query, ids); }, shapes);
  }

  /// Along a Morton curve, so that a query finds its nodes in the cache.
  template <class Query>
  std::span<const std::uint32_t> best_order(std::span<const Query> queries, parallel::KeySort& sorter) const {
    constexpr std::size_t kFewestQueries = 1024;
    constexpr std::size_t kShapesInCache = 16384;
    // Two passes of the sort, for a cube of about a hundred cells a side, which repeats.
    constexpr std::uint64_t kKeyBits = (1 << 20) - 1;
    if (queries.size() < kFewestQueries || queries.size() > kMostRows || size() < kShapesInCache) return {};
    const MortonCurve curve(typical_leaf_width(), cell);
    return sorter.order(
        queries.size(), [&](std::size_t k) { return curve.key(place_of(queries[k])) & kKeyBits; }, team);
  }

  template <class Item>
  Answers<Item> lists(const auto& batch, std::size_t length, const auto& fill) const {
    return bvh::RowGatherer<Item>(options.max_pairs).gather(batch, length, fill);
  }

  BvhOptions options;
  /// In open space. Images are the lattice's business.
  ContactRule rule;
  PeriodicCell cell;
  parallel::Team team;
  std::variant<bvh::ShapeSet<Sphere>, bvh::ShapeSet<Box>, bvh::ShapeSet<Triangle>> shapes;
  /// By row. Empty if rows are ids.
  std::vector<Id> ids;

 private:
  static Vec3 place_of(Vec3 point) { return point; }
  static Vec3 place_of(const Ray& ray) { return ray.origin; }
  static Vec3 place_of(const Sweep& sweep) { return sweep.ball.center; }
  static Vec3 place_of(const auto& solid) { return center_of(solid); }

  double typical_leaf_width() const;
};

}  // namespace carom
