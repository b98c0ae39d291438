#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "hash/place.hpp"
#include "hash/tile_table.hpp"
#include "hash/tiling.hpp"
#include "parallel/buckets.hpp"

namespace carom::hash {

/// One thread's share of the binning: it copies members into every tile that their boxes meet.
template <Shape S>
class Binner {
 public:
  void reset(const Source<S>& source, const Tiling& tiling, const TileTable& tiles, parallel::Slabs& slabs);

  void bin(const Members& members, std::size_t begin, std::size_t end);

  /// Copies of members that are small beside their tile.
  const parallel::Buckets<Copy<S>>& residents() const { return residents_; }
  /// Copies of members that are not.
  const parallel::Buckets<Copy<S>>& oversize() const { return oversize_; }
  /// The members that became visitors here, with the flags that they came with. One bucket.
  const parallel::Buckets<Member>& visitors() const { return visitors_; }

 private:
  void bin_block(const Members& members, std::size_t begin, std::size_t end);
  std::size_t list_halo_copies();
  void make_visitor(std::size_t k);
  void visit_covered_tiles(std::size_t k);
  void visit(std::size_t k, std::size_t tile, const TileIndex& first);
  void write_copy(std::size_t k, Copy<S>& copy) const;

  const Source<S>* source_ = nullptr;
  const TileTable* tiles_ = nullptr;
  Tiling tiling_;
  /// What stepping to the next tile takes from a copy's center, for each set of axes.
  std::array<std::array<float, 3>, 8> steps_{};
  Block<S> block_{};
  Placement<S> placement_{};
  /// The block's further copies: a member's place in the block times 8, plus the axes on which it has
  /// stepped.
  std::array<std::uint16_t, 8 * kBlockSize> halo_entries_{};
  std::array<std::uint32_t, 8 * kBlockSize> halo_tiles_{};
  std::bitset<kBlockSize> is_visitor_;
  std::vector<Member> images_;
  parallel::Buckets<Copy<S>> residents_;
  parallel::Buckets<Copy<S>> oversize_;
  parallel::Buckets<Member> visitors_;
};

}  // namespace carom::hash
