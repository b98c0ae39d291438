#pragma once

#include "carom/octree.hpp"
#include "octree/walk.hpp"
#include "parallel/key_sort.hpp"
#include "query/batch.hpp"

namespace carom {

struct Octree::Impl {
  explicit Impl(const OctreeOptions& given)
      : options(given),
        rule({.strict = given.strict, .margin = given.margin}),
        team(given.threads),
        balls(given) {}

  /// Throws Error if there is no such ball.
  octree::Item item_of(Id id) const;

  // For query::FrontEnd.

  std::size_t size() const { return balls.size(); }

  template <class Query>
  void search(Query& query) const {
    if constexpr (requires { query.reaches(Box{}); }) {
      octree::walk_all(balls, query);
    } else {
      octree::walk_best_first(balls, query);
    }
  }

  static std::span<const std::uint32_t> best_order(const auto& /*queries*/, parallel::KeySort& /*sorter*/) {
    return {};
  }

  template <class Item>
  static std::vector<std::vector<Item>> lists(const auto& batch, std::size_t /*length*/, const auto& fill) {
    return batch.answer_each([&](std::size_t k) {
      std::vector<Item> found;
      fill(k, found);
      return found;
    });
  }

  OctreeOptions options;
  ContactRule rule;
  parallel::Team team;
  octree::BallTree balls;
};

}  // namespace carom
