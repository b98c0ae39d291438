#include "lists/sites.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::lists {
namespace {

/// Covers the rounding of a center's steps, and lets sites serve while the reach changes a little.
constexpr double kSpillGrain = 0x1p-10;

void check_image_count(std::size_t rows, Vec3 spill) {
  constexpr double kMostForOneBall = 1e6;
  constexpr double kForEachBall = 128;
  constexpr double kMoreForAll = 16e6;
  const double images = (1 + 2 * spill.x) * (1 + 2 * spill.y) * (1 + 2 * spill.z);
  const double most = std::min(kMostForOneBall, kForEachBall + kMoreForAll / static_cast<double>(rows));
  if (images <= most) return;
  throw Error("the periodic cell is too small: each ball has some " + to_text(rounded(images, 2)) +
              " images in reach, and the limit for so many balls is " + to_text(std::floor(most)) +
              "; are the cell and the cutoff in the same units?");
}

/// Every move from a home that may end within `spill` of the cell, ascending by shift.
std::vector<Vec3> moves_within(const Lattice& lattice, Vec3 spill) {
  const auto most = [&](std::size_t edge) { return static_cast<int>(std::ceil(spill[edge])); };
  std::vector<Vec3> moves;
  for (int a = -most(0); a <= most(0); ++a) {
    for (int b = -most(1); b <= most(1); ++b) {
      for (int c = -most(2); c <= most(2); ++c) moves.push_back({1.0 * a, 1.0 * b, 1.0 * c});
    }
  }
  std::ranges::sort(moves, {}, [&](Vec3 steps) {
    const auto [a, b, c] = lattice.shift_of(steps);
    return std::tuple(a, b, c);
  });
  return moves;
}

}  // namespace

bool Sites::place(const Snapshot& snapshot, bool has_changed, const Lattice& lattice, Vec3 spill,
                  const Padding& padding, const parallel::Team& team) {
  const bool is_enough = spill.x <= spill_.x && spill.y <= spill_.y && spill.z <= spill_.z &&
                         !padding.is_needed && !padding_.is_needed;
  if (!has_changed && &snapshot == snapshot_ && lattice == lattice_ && is_enough) return false;
  snapshot_ = &snapshot;
  lattice_ = lattice;
  padding_ = padding;
  largest_radius_ = padded_radius({snapshot.sizes().farthest, snapshot.sizes().largest.radii[0]});
  for (std::size_t edge = 0; edge < 3; ++edge)
    spill_[edge] = spill[edge] > 0 ? kSpillGrain * (std::ceil(spill[edge] / kSpillGrain) + 1) : 0;
  if (!are_rows()) spread(team);
  return true;
}

double Sites::padded_radius(const Sphere& ball) const {
  if (!padding_.is_needed) return ball.radius;
  const double blur = sum_of_sizes(lattice_.blur(sizes_of(ball.center), padding_.reach));
  return blur <= padding_.usual_blur ? ball.radius : padding_.largest_radius + 4 * blur;
}

void Sites::spread(const parallel::Team& team) {
  const std::span<const Sphere> balls = snapshot_->balls();
  if (balls.empty()) return spheres_.clear();
  check_image_count(balls.size(), spill_);
  const std::vector<Vec3> moves = moves_within(lattice_, spill_);
  const Vec3 half_cell{0.5, 0.5, 0.5};
  const auto is_within = [](Vec3 steps, Vec3 most) {
    return std::abs(steps.x) <= most.x && std::abs(steps.y) <= most.y && std::abs(steps.z) <= most.z;
  };
  const auto for_each_site = [&](std::size_t row, const auto& visit) {
    const Vec3 steps =
        lattice_.in_steps(balls[row].center) + (PeriodicCell::kStartBeforeZero - 0.5) * Vec3{1, 1, 1};
    const Vec3 out{PeriodicCell::nearest_whole(steps.x), PeriodicCell::nearest_whole(steps.y),
                   PeriodicCell::nearest_whole(steps.z)};
    const Vec3 from_middle = steps - out;
    if (is_within(from_middle, half_cell - spill_)) return visit(-out, true);
    for (const Vec3 move : moves) {
      if (is_within(from_middle + move, half_cell + spill_)) visit(move - out, move == Vec3{});
    }
  };

  const std::size_t grain = 1 + (std::size_t{1} << 16) / moves.size();
  std::vector<std::size_t> starts(balls.size() / grain + 2);
  team.for_each_block(balls.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t count = 0;
    for (std::size_t row = begin; row < end; ++row) for_each_site(row, [&](Vec3, bool) { ++count; });
    starts[begin / grain + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() >= kMostRows) throw Error("the balls and their periodic images are more than 2^32 - 2");

  spheres_.reset(starts.back());
  rows_.reset(starts.back());
  homes_.reset(balls.size());
  team.for_each_block(balls.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    auto site = static_cast<Site>(starts[begin / grain]);
    for (auto row = static_cast<Row>(begin); row < end; ++row) {
      for_each_site(row, [&](Vec3 steps, bool is_home) {
        if (is_home) homes_[row] = site;
        spheres_[site] = {lattice_.moved(balls[row].center, lattice_.shift_of(steps)),
                          padded_radius(balls[row])};
        rows_[site++] = row;
      });
    }
  });
}

}  // namespace carom::lists
