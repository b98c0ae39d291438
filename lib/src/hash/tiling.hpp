#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "carom/vec3.hpp"
#include "hash/source.hpp"
#include "hash/tile_table.hpp"
#include "parallel/team.hpp"

namespace carom::hash {

/// A division of all space into equal tiles.
struct Tiling {
  /// Keeps tile borders off the round coordinates where people put sheets and floors.
  static constexpr double kShift = 0.37;
  /// A member whose size is more than this share of a tile's width only visits tiles. Smaller ones meet at
  /// most two on an axis, even where x + size rounds coarsely.
  static constexpr double kLargestResident = 1.0 / 8;

  /// Powers of two, so that scaling is exact however far a ball is from the origin.
  Vec3 width;
  Vec3 per_width;
  /// The length that is 1 in a tile's own coordinates. For balls it is the same on all axes.
  Vec3 unit;

  /// Never decreases as `x` grows, so two boxes that overlap share a tile whatever the rounding.
  double key(double x, std::size_t axis) const { return std::floor(x * per_width[axis] + kShift); }

  /// Whether its tiles are smaller than those of `other`.
  bool is_finer_than(const Tiling& other) const;
};

/// Chooses tiles from a sample of the members. The choice changes the speed and never the result.
template <Shape S>
class TilePlanner {
 public:
  /// The smallest tiles in which the median member has about `population` neighbors or more, and which are
  /// wide enough for nine members in ten to reside in them.
  Tiling choose(const Source<S>& source, const Members& members, std::size_t population,
                const parallel::Team& team);

  /// The tiles that the sample meets. The few members that reach any other tile wait for a later round, which
  /// bounds the number of tiles and lets all threads share one table without locks.
  void list_tiles(const Tiling& tiling, TileTable& tiles) const;

 private:
  using Sampled = std::array<double, kFields<S>>;

  void draw_sample(const Source<S>& source, const Members& members, std::size_t size,
                   const parallel::Team& team);
  std::array<int, 3> least_exponents();
  bool fills_tiles(const Tiling& tiling, double enough);

  std::vector<Sampled> sample_;
  std::vector<Sampled> trial_sample_;
  TileTable trial_tiles_;
  std::vector<std::uint32_t> trial_counts_;
};

}  // namespace carom::hash
