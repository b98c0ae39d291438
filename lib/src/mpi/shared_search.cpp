#include "mpi/shared_search.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/problem_limits.hpp"
#include "mpi/halo.hpp"
#include "parallel/float_mode.hpp"

namespace carom::mpi {

SharedSearch::SharedSearch(Ranks& ranks, const SearchOptions& options)
    : ranks_(ranks), detector_(options), team_(options.threads), cell_(options.domain) {}

std::span<const IdPair> SharedSearch::pairs(const BallView& balls, std::span<const Id> ids) {
  const parallel::StandardFloatMode mode;
  if (ids.size() != balls.size())
    throw Error("there are " + std::to_string(ids.size()) + " ids for " + std::to_string(balls.size()) +
                " balls");
  spread(balls, ids);
  std::vector<std::vector<IdPair>> homeward(ranks_.size());
  for (const auto [i, j] : detector_.pairs(view_from(0))) {
    if (i >= own_) break;
    const auto& [lower, higher] = std::ranges::minmax(balls_[i], balls_[j], {}, &SentBall::id);
    if (lower.id == higher.id) throw Error("id " + std::to_string(lower.id) + " is repeated");
    homeward[lower.home].push_back({lower.id, higher.id});
  }
  const std::vector<IdPair> found = ranks_.deliver(homeward).items;
  const std::span<const std::uint32_t> order =
      sorter_.order(found.size(), [&](std::size_t k) { return found[k].a; }, team_);
  pairs_.resize(found.size());
  std::ranges::transform(order, pairs_.begin(), [&](std::size_t k) { return found[k]; });
  for (auto first = pairs_.begin(); first != pairs_.end();) {
    const auto last = std::find_if(first, pairs_.end(), [&](IdPair pair) { return pair.a != first->a; });
    std::sort(std::exchange(first, last), last);
  }
  return pairs_;
}

std::uint64_t SharedSearch::count(const BallView& balls) {
  const parallel::StandardFloatMode mode;
  spread(balls, {});
  const std::uint64_t among_ghosts = detector_.count(view_from(own_));
  return ranks_.total(detector_.count(view_from(0)) - among_ghosts);
}

void SharedSearch::spread(const BallView& balls, std::span<const Id> ids) {
  check_rows(Problem<BallView>::within(balls), ContactRule(detector_.options()));
  Partition partition(cell_);
  partition.divide(balls, [](std::size_t) { return 1.0; }, ranks_);
  const auto& [groups, masks] = balls.groups();
  std::vector<std::vector<SentBall>> outgoing(ranks_.size());
  for (std::vector<SentBall>& list : outgoing) list.reserve(balls.size() / outgoing.size() * 9 / 8);
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Sphere ball{balls.center(row), balls.radius()[row]};
    outgoing[partition.owner_of(ball.center)].push_back({ball, ids.empty() ? 0 : ids[row], ranks_.rank(),
                                                         groups.empty() ? ~0U : groups[row],
                                                         masks.empty() ? ~0U : masks[row]});
  }
  balls_ = ranks_.deliver(std::exchange(outgoing, {})).items;
  own_ = balls_.size();
  groups_.clear();
  masks_.clear();
  add_ghosts();
  if (std::ranges::all_of(balls_, [](const SentBall& ball) { return (ball.group & ball.mask) == ~0U; }))
    return;
  for (const SentBall& ball : balls_) {
    groups_.push_back(ball.group);
    masks_.push_back(ball.mask);
  }
}

/// Only to lower ranks, so that a pair across two parts is found once.
void SharedSearch::add_ghosts() {
  const std::vector<std::vector<Row>> halo =
      find_halo(view_from(0), ContactRule(detector_.options()), ranks_, team_);
  std::vector<std::vector<SentBall>> outgoing(ranks_.size());
  for (int lower = 0; lower < ranks_.rank(); ++lower) {
    for (const Row row : halo[lower]) outgoing[lower].push_back(balls_[row]);
  }
  const ByRank<SentBall> ghosts = ranks_.deliver(outgoing);
  balls_.reserve(own_ + ghosts.items.size());
  balls_.insert(balls_.end(), ghosts.items.begin(), ghosts.items.end());
  neighbors_ = 0;
  for (int other = 0; other < ranks_.size(); ++other) neighbors_ += ghosts.of(other).empty() ? 0 : 1;
}

BallView SharedSearch::view_from(std::size_t first) const {
  if (first == balls_.size()) return {};
  const Sphere& ball = balls_[first].ball;
  const auto column = [&](const double& number) {
    return Column(&number, balls_.size() - first, sizeof(SentBall));
  };
  const BallView view(column(ball.center.x), column(ball.center.y), column(ball.center.z),
                      column(ball.radius));
  return groups_.empty() ? view
                         : view.with({std::span(groups_).subspan(first), std::span(masks_).subspan(first)});
}

}  // namespace carom::mpi
