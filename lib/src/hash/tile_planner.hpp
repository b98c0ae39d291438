#pragma once

#include <array>
#include <cstddef>

#include "hash/source.hpp"
#include "hash/tile_table.hpp"
#include "hash/tiling.hpp"
#include "parallel/buffer.hpp"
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
  void list_tiles(const Tiling& tiling, TileTable& tiles, const parallel::Team& team);

 private:
  using Sampled = std::array<double, kFields<S>>;

  /// The tile where a member's box starts, and the axes on which it goes on. The key is 0 for a visitor.
  struct Footprint {
    TileKey key;
    unsigned crossed;
  };

  void draw_sample(const Source<S>& source, const Members& members, std::size_t size,
                   const parallel::Team& team);
  double quantile(std::size_t field, std::size_t tenths) const;
  static Footprint footprint_of(const Sampled& member, const Tiling& tiling);
  bool fills_tiles(const Tiling& tiling, std::size_t count, double enough, const parallel::Team& team);

  parallel::Buffer<Sampled> sample_;
  TileTable trial_tiles_;
  /// Those of the latest search of whole rows.
  int doublings_ = 0;
};

}  // namespace carom::hash
