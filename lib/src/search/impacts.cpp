#include "carom/impacts.hpp"

#include <algorithm>
#include <atomic>
#include <string>

#include "carom/error.hpp"
#include "geometry/group_filter.hpp"
#include "geometry/limits.hpp"
#include "geometry/problem_limits.hpp"
#include "parallel/arrays.hpp"
#include "parallel/collect.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/key_sort.hpp"
#include "parallel/per_worker.hpp"
#include "query/flight.hpp"
#include "search/swept_search.hpp"

namespace carom {
namespace {

std::vector<SweptBall> swept_balls(const BallView& balls, const Vec3Rows& velocities, double duration,
                                   const ContactRule& rule) {
  // Each crossing of the cell takes a search of its own.
  constexpr double kMostPeriods = 4096;
  check_length("duration", duration);
  if (velocities.size() != balls.size())
    throw Error("there are " + std::to_string(velocities.size()) + " velocities for " +
                std::to_string(balls.size()) + " balls");
  check_rows(Problem<BallView>::within(balls), rule);
  std::vector<SweptBall> swept(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Vec3 velocity = velocities[row];
    swept[row] = {{balls.center(row), rule.outer_radius(balls.radius()[row])}, duration * velocity};
    const auto name = [=] { return "ball " + std::to_string(row) + ": "; };
    if (!is_point(velocity)) check_vector(name() + "velocity", velocity);
    if (!is_point(swept[row].start.center + swept[row].move)) throw Error(name() + "it would fly past 1e150");
    if (length(swept[row].move) > kMostPeriods * rule.cell().least_width())
      throw Error(name() + "it would cross the periodic cell more than 4,096 times; take a shorter duration");
  }
  return swept;
}

using FoundImpacts = parallel::PerWorker<std::vector<Impact>>;

/// Keeps the earliest of each pair.
std::vector<Impact> in_order(const FoundImpacts& found, const parallel::Team& team) {
  std::vector<Impact> all;
  for (const std::vector<Impact>& part : found.all()) all.insert(all.end(), part.begin(), part.end());
  parallel::KeySort sorter;
  const auto order =
      sorter.order(all.size(), [&](std::size_t k) { return std::uint64_t{all[k].i} << 32 | all[k].j; }, team);
  const std::span<const std::uint64_t> keys = sorter.keys();
  return parallel::collect<Impact>(
      all.size(), parallel::kRowsToCopy, team, [&](std::size_t k, std::vector<Impact>& earliest) {
        if (k > 0 && keys[k - 1] == keys[k]) return;
        Impact& impact = earliest.emplace_back(all[order[k]]);
        for (std::size_t same = k + 1; same < keys.size() && keys[same] == keys[k]; ++same)
          impact.time = std::min(impact.time, all[order[same]].time);
      });
}

}  // namespace

std::vector<Impact> find_impacts(const BallView& balls, const Vec3Rows& velocities, double duration,
                                 const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  check_length("margin", options.margin);
  SweptSearch search(options);
  const ContactRule rule(options);
  const std::vector<SweptBall> swept = swept_balls(balls, velocities, duration, rule);
  const GroupFilter filter{balls.groups(), balls.groups()};
  const parallel::Team team(options.threads);
  FoundImpacts found(team);
  constexpr std::size_t kPairsBetweenCounts = 1024;
  std::atomic<std::uint64_t> count = 0;
  const auto refuse_past = [&](std::uint64_t pairs) {
    if (pairs > options.max_pairs)
      throw Error(
          "more than " + std::to_string(options.max_pairs) +
          " pairs touch, which is the limit for one list; take a shorter duration, or raise max_pairs");
  };
  search.for_each_pair(swept, team, [&](const SweptPair& pair, std::size_t worker) {
    const auto [i, j] = pair.rows;
    if (!filter.allows(pair.rows)) return;
    const double reach = (balls.radius()[i] + balls.radius()[j]) + options.margin;
    const Vec3 velocity = velocities[i] - velocities[j];
    const std::optional<Hit> hit = Flight(Ray{{}, velocity, duration}).hit(Sphere{pair.offset, reach});
    if (!hit || hit->time < pair.from * duration || hit->time > pair.to * duration) return;
    if (options.strict && least_square_along(pair.offset, -duration * velocity) >= reach * reach) return;
    found[worker].push_back({i, j, hit->time});
    // In open space a pair is seldom repeated, so this refuses only lists that are far too long.
    if (rule.cell().is_open() && found[worker].size() % kPairsBetweenCounts == 0)
      refuse_past((count += kPairsBetweenCounts) / 4);
  });
  std::vector<Impact> impacts = in_order(found, team);
  refuse_past(impacts.size());
  return impacts;
}

}  // namespace carom
