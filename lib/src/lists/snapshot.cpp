#include "lists/snapshot.hpp"

#include <algorithm>

#include "geometry/limits.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::lists {
namespace {

struct Copied {
  Sizes sizes;
  bool has_changed = false;

  void add(const Copied& other) {
    sizes.add(other.sizes);
    has_changed |= other.has_changed;
  }
};

[[gnu::always_inline]] inline Vec3 farther(Vec3 sizes, Vec3 point) {
  return {std::max(sizes.x, std::abs(point.x)), std::max(sizes.y, std::abs(point.y)),
          std::max(sizes.z, std::abs(point.z))};
}

}  // namespace

[[gnu::always_inline]] inline void Sizes::add(const Sphere& ball) {
  farthest = farther(farthest, ball.center);
  least_radius = std::min(least_radius, ball.radius);
  largest.add(ball.radius);
  in_range &= is_point(ball.center) && is_length(ball.radius);
}

void Sizes::add(const Sizes& other) {
  farthest = farther(farthest, other.farthest);
  least_radius = std::min(least_radius, other.least_radius);
  largest.add(other.largest);
  in_range &= other.in_range;
}

void Drift::add(const Drift& other) {
  travel.add(other.travel);
  sizes.add(other.sizes);
  growth = std::max(growth, other.growth);
}

bool Snapshot::take(const BallView& balls, const parallel::Team& team) {
  group_.assign(balls.groups().group.begin(), balls.groups().group.end());
  mask_.assign(balls.groups().mask.begin(), balls.groups().mask.end());
  const bool is_resized = balls.size() != balls_.size();
  balls_.reset(balls.size());
  const Copied all = parallel::merge_blocks(balls.size(), parallel::kRowsToCopy, team,
                                            [&](std::size_t begin, std::size_t end) {
                                              Sizes sizes;
                                              bool has_changed = is_resized;
                                              Sphere* const kept = balls_.data();
                                              for (std::size_t row = begin; row < end; ++row) {
                                                const Sphere ball{balls.center(row), balls.radius()[row]};
                                                has_changed = has_changed || ball != kept[row];
                                                kept[row] = ball;
                                                sizes.add(ball);
                                              }
                                              return Copied{sizes, has_changed};
                                            });
  sizes_ = all.sizes;
  if (!sizes_.in_range) check_balls(balls);
  return is_resized || all.has_changed;
}

bool Snapshot::has_rows_of(const BallView& balls) const {
  return balls.size() == balls_.size() && std::ranges::equal(balls.groups().group, group_) &&
         std::ranges::equal(balls.groups().mask, mask_);
}

Drift Snapshot::drift(const BallView& balls, const Lattice& then, const Lattice& now,
                      const parallel::Team& team) const {
  return parallel::merge_blocks(
      balls.size(), parallel::kRowsToCopy, team, [&](std::size_t begin, std::size_t end) {
        Drift drift;
        for (std::size_t row = begin; row < end; ++row) {
          const Sphere ball{balls.center(row), balls.radius()[row]};
          const Vec3 move = move_of(row, ball.center, then, now);
          drift.travel.add(now.is_open() ? move : now.moved(move, -now.nearest_shift(move)));
          drift.sizes.add(ball);
          drift.growth = std::max(drift.growth, ball.radius - balls_[row].radius);
        }
        return drift;
      });
}

}  // namespace carom::lists
