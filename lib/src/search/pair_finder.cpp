#include "search/pair_finder.hpp"

#include "geometry/limits.hpp"
#include "hash/ball_source.hpp"
#include "parallel/stopwatch.hpp"
#include "search/brute_force.hpp"

namespace carom {

void PairFinder::find(const Problem<BallView>& problem, hash::PairCollector& collector,
                      const parallel::Team& team, SearchStats& stats) {
  if (method_ == Method::hash) {
    const hash::BallSource source(problem, rule_);
    return ball_hash_.search({source, collector, problem.second_rows.size() > 0}, hash::Members(problem),
                             team, stats);
  }
  parallel::Stopwatch stopwatch;
  const BallView& first = problem.first;
  const BallView& second = problem.second;
  check_balls(first);
  check_balls(second);
  const auto touch = [&](Row i, Row j) {
    return rule_.touch(first.center(i), first.radius()[i], second.center(j), second.radius()[j]);
  };
  search_by_brute_force(problem, touch, collector, team);
  stats.test_seconds += stopwatch.lap();
}

}  // namespace carom
