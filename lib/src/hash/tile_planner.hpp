#pragma once

#include <array>

#include <cstddef>
#include <vector>

#include "hash/source.hpp"
#include "hash/tile_table.hpp"
#include "hash/tiling.hpp"
#include "parallel/team.hpp"

namespace carom::hash {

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
  double trial_quantile(std::size_t field, std::size_t tenths);
  bool fills_tiles(const Tiling& tiling, double enough);

  std::vector<Sampled> sample_;
  std::vector<Sampled> trial_sample_;
  TileTable trial_tiles_;
  std::vector<std::uint32_t> trial_counts_;
};

}  // namespace carom::hash
