#pragma once

#include "carom/detector.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"
#include "hash/pair_collector.hpp"
#include "hash/spatial_hash.hpp"
#include "parallel/team.hpp"

namespace carom {

/// Runs the method that the options choose.
class PairFinder {
 public:
  explicit PairFinder(const SearchOptions& options) : method_(options.method), rule_(options) {}

  void find(const Problem<BallView>& problem, hash::PairCollector& collector, const parallel::Team& team,
            SearchStats& stats);

 private:
  Method method_;
  ContactRule rule_;
  hash::SpatialHash<hash::Shape::ball> ball_hash_;
};

}  // namespace carom
