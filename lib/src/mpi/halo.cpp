#include "mpi/halo.hpp"

#include <algorithm>
#include <array>

#include "geometry/largest_radii.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/collect.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::mpi {
namespace {

constexpr std::size_t kHaloGrain = 4096;
constexpr std::size_t kMostGiants = 32;
/// A giant is this many times as wide as all but kMostGiants of its rank's balls.
constexpr double kGiantRatio = 2;

struct Reach {
  Box box;
  int rank;
};

struct Hull {
  Box box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

  void add(const Hull& other) { box = joined(box, other.box); }
};

bool overlap(const Box& a, const Box& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}

/// Around a ball's image in the cell. The boxes of balls that touch meet, to within a whole edge.
Box box_of(const BallView& balls, std::size_t row, const ContactRule& rule) {
  const Vec3 center = balls.center(row);
  const Vec3 image = rule.cell().inside_cell(center);
  const double rounding = 0x1p-40 * (sum_of_sizes(center) + rule.cell().extent());
  return grown({image, image}, rule.outer_radius(balls.radius()[row]) + rounding);
}

double largest_usual_radius(const BallView& balls, const parallel::Team& team) {
  const auto of_block = [&](std::size_t begin, std::size_t end) {
    LargestRadii<kMostGiants + 1> largest;
    for (std::size_t row = begin; row < end; ++row) largest.add(balls.radius()[row]);
    return largest;
  };
  return kGiantRatio * parallel::merge_blocks(balls.size(), 4 * kHaloGrain, team, of_block).radii.back();
}

std::vector<Reach> reaches_of(const BallView& balls, const ContactRule& rule, int rank,
                              const parallel::Team& team) {
  const double usual = largest_usual_radius(balls, team);
  std::vector<Reach> reaches = parallel::collect<Reach>(
      balls.size(), kHaloGrain, team, [&](std::size_t row, std::vector<Reach>& giants) {
        if (balls.radius()[row] > usual) giants.push_back({box_of(balls, row, rule), rank});
      });
  const Hull rest =
      parallel::merge_blocks(balls.size(), kHaloGrain, team, [&](std::size_t begin, std::size_t end) {
        Hull hull;
        for (std::size_t row = begin; row < end; ++row) {
          if (balls.radius()[row] <= usual) hull.add({box_of(balls, row, rule)});
        }
        return hull;
      });
  if (reaches.size() < balls.size()) reaches.push_back({rest.box, rank});
  return reaches;
}

/// The images of other ranks' boxes that meet one of `own`, by rank.
std::vector<Reach> reaches_near(const std::vector<Reach>& own, const PeriodicCell& cell, Ranks& ranks) {
  std::vector<Vec3> shifts{{}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0, so_far = shifts.size(); k < so_far && cell.repeats(axis); ++k)
      shifts.insert(shifts.end(), {shifts[k] + cell.edge(axis), shifts[k] - cell.edge(axis)});
  }
  std::vector<Reach> near;
  for (const Reach& other : ranks.gathered(own)) {
    for (const Vec3 shift : shifts) {
      const Box image{other.box.min + shift, other.box.max + shift};
      if (other.rank != ranks.rank() &&
          std::ranges::any_of(own, [&](const Reach& mine) { return overlap(mine.box, image); }))
        near.push_back({image, other.rank});
    }
  }
  return near;
}

}  // namespace

std::vector<std::vector<Row>> find_halo(const BallView& balls, const ContactRule& rule, Ranks& ranks,
                                        const parallel::Team& team) {
  using Copy = std::pair<int, Row>;
  const std::vector<Reach> near =
      reaches_near(reaches_of(balls, rule, ranks.rank(), team), rule.cell(), ranks);
  const auto copies = parallel::collect<Copy>(
      near.empty() ? 0 : balls.size(), kHaloGrain, team, [&](std::size_t row, std::vector<Copy>& found) {
        const Box box = box_of(balls, row, rule);
        for (const Reach& other : near) {
          const Copy copy(other.rank, static_cast<Row>(row));
          if (overlap(box, other.box) && (found.empty() || found.back() != copy)) found.push_back(copy);
        }
      });
  std::vector<std::vector<Row>> rows(ranks.size());
  for (const auto& [rank, row] : copies) rows[rank].push_back(row);
  return rows;
}

}  // namespace carom::mpi
