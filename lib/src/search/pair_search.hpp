#pragma once

#include <vector>

#include "carom/detector.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"
#include "hash/row_reader.hpp"
#include "hash/spatial_hash.hpp"
#include "parallel/team.hpp"
#include "reduce/pair_collector.hpp"

namespace carom {

/// A Detector's workings: the chosen method feeds the collector, which lists, counts or streams the pairs.
class PairSearch {
 public:
  explicit PairSearch(const SearchOptions& options);

  template <class View>
  std::span<const Pair> pairs(const Problem<View>& problem);
  template <class View>
  std::vector<Pair> owned_pairs(const Problem<View>& problem);
  template <class View>
  std::uint64_t count(const Problem<View>& problem);
  template <class View>
  void stream(const Problem<View>& problem, const Detector::Receiver& receive);

  /// Keeps the buffers warm. All are in range.
  void set_margin(double margin, std::uint64_t max_pairs);
  void set_domain(const Domain& domain);

  const SearchOptions& options() const { return options_; }
  const SearchStats& stats() const { return stats_; }

 private:
  template <class View>
  void collect_list(const Problem<View>& problem);
  template <class View>
  bool collect(const Problem<View>& problem, bool keep, std::uint64_t most_pairs,
               const std::function<std::uint64_t()>& raised_limit = {});
  template <class View>
  void run_method(const Problem<View>& problem);
  void search_space(const Problem<BallView>& problem);
  void search_space(const Problem<BoxView>& problem);
  template <hash::Shape S>
  void search_space(const hash::Source<S>& source, const hash::Members& rows,
                    hash::SpatialHash<S>& spatial_hash);
  template <class List>
  void sort_into(List& list);

  SearchOptions options_;
  ContactRule rule_;
  SearchStats stats_;
  parallel::Team team_;
  hash::SpatialHash<hash::Shape::ball> ball_hash_;
  hash::SpatialHash<hash::Shape::box> box_hash_;
  hash::PackedRows<hash::Shape::ball> packed_balls_;
  hash::PackedRows<hash::Shape::box> packed_boxes_;
  reduce::PairCollector collector_;
  parallel::Buffer<Pair> sorted_;
};

}  // namespace carom
