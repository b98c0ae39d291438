#include "dynamics/neighbors/newcomers.hpp"

#include <algorithm>

#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

constexpr std::size_t kRunOfSlots = 64;

/// Far more than rounding can take from a length beside `center`.
double padded(double length, Vec3 center, const PeriodicCell& cell) {
  return length + 0x1p-36 * (length + sum_of_sizes(center) + cell.extent()) + ContactRule::kUnderflow;
}

Sphere hull_of_run(std::size_t run, const BallStore& balls, std::span<const Vec3> anchors,
                   const PeriodicCell& cell) {
  Sphere hull{anchors[run * kRunOfSlots], 0};
  for (std::size_t slot = run * kRunOfSlots; slot < (run + 1) * kRunOfSlots; ++slot) {
    if (balls.is_vacant(slot)) continue;
    const double distance = length(cell.shortest(anchors[slot] - hull.center).offset);
    hull.radius = std::max(hull.radius, padded(distance + balls.sphere[slot].radius, anchors[slot], cell));
  }
  return hull;
}

/// In a tilted cell, the minimum image is sure to be the nearest only within half the cell's width.
bool is_out_of_reach(const Sphere& hull, const Sphere& ball, const ContactRule& rule, double half_width) {
  const double reach = padded(hull.radius + ball.radius + rule.margin(), ball.center, rule.cell());
  const Vec3 offset = rule.cell().shortest(ball.center - hull.center).offset;
  return reach < half_width && dot(offset, offset) > reach * reach;
}

}  // namespace

std::vector<Pair> NewcomerSearch::pairs(const BallStore& balls, std::span<const Vec3> anchors,
                                        std::size_t first_new, const ContactRule& rule,
                                        const parallel::Team& team) {
  const std::size_t known = hulls_.size();
  const std::vector<Sphere> more =
      parallel::collect<Sphere>(anchors.size() / kRunOfSlots - known, kBallGrain / kRunOfSlots, team,
                                [&](std::size_t k, std::vector<Sphere>& hulls) {
                                  hulls.push_back(hull_of_run(known + k, balls, anchors, rule.cell()));
                                });
  hulls_.insert(hulls_.end(), more.begin(), more.end());

  const double half_width = 0.49 * rule.cell().least_width();
  return parallel::collect<Pair>(
      anchors.size() - first_new, 1, team, [&](std::size_t k, std::vector<Pair>& found) {
        const auto newcomer = static_cast<Slot>(first_new + k);
        if (balls.is_vacant(newcomer)) return;
        const Sphere ball{anchors[newcomer], balls.sphere[newcomer].radius};
        for (std::size_t run = 0; run * kRunOfSlots < newcomer; ++run) {
          if (run < hulls_.size() && is_out_of_reach(hulls_[run], ball, rule, half_width)) continue;
          for (std::size_t slot = run * kRunOfSlots;
               slot < std::min<std::size_t>(newcomer, (run + 1) * kRunOfSlots); ++slot) {
            if (rule.touch(anchors[slot], balls.sphere[slot].radius, ball.center, ball.radius) &&
                !balls.ignore_each_other(static_cast<Slot>(slot), newcomer))
              found.push_back({static_cast<Slot>(slot), newcomer});
          }
        }
      });
}

}  // namespace carom::dynamics
