#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hash/binner.hpp"
#include "hash/tile_planner.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::hash {

/// One round's members, copied into tiles.
template <Shape S>
class Bins {
 public:
  struct Occupied {
    std::uint32_t tile;
    std::size_t residents;
    std::size_t oversize;
  };

  /// Never inlined, so that this stage has a name in a profile.
  [[gnu::noinline]] void fill(const Source<S>& source, const Members& members, const Tiling& tiling,
                              TilePlanner<S>& planner, const parallel::Team& team);

  /// The tiles that may hold a pair, about largest first, so that none is left to finish alone.
  std::span<const Occupied> occupied() const { return occupied_; }

  std::size_t bytes_of_copies() const;

  /// A tile's residents, and after them its oversize members.
  void gather_copies(const Occupied& tile, parallel::Buffer<Copy<S>>& copies) const;
  void gather_members(const Occupied& tile, parallel::Buffer<Member>& members) const;

  /// The members whose pairs with each other this round does not report.
  void gather_visitors(parallel::Buffer<Member>& members, const parallel::Team& team) const;

 private:
  void list_occupied(const parallel::Team& team);

  TileTable tiles_;
  parallel::Slabs slabs_;
  std::vector<std::unique_ptr<Binner<S>>> all_binners_;
  std::span<const std::unique_ptr<Binner<S>>> binners_;
  parallel::Buffer<Occupied> counted_, occupied_;
};

}  // namespace carom::hash
