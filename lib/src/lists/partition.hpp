#pragma once

#include <span>
#include <vector>

#include "lists/list_problem.hpp"
#include "parallel/per_worker.hpp"

namespace carom::lists {

/// A tile of up to so many seekers fits the L2 cache with its candidates.
inline constexpr std::size_t kPopulation = 8192;
/// The field after x, y and z.
inline constexpr std::size_t kRadius = 3;

/// Reads x, y, z or the radius, with no branch.
class Field {
 public:
  explicit Field(std::size_t field) : offset_(field * sizeof(double)) {}

  double of(const Sphere& ball) const {
    return *reinterpret_cast<const double*>(reinterpret_cast<const std::byte*>(&ball) + offset_);
  }

 private:
  std::size_t offset_;
};

/// Sites that have been dealt to tiles. Each block of consecutive ones is dealt by itself, so a tile's sites
/// ascend without a sort.
class Deal {
 public:
  std::size_t size(std::size_t tile) const { return sizes_[tile]; }
  void gather(std::size_t tile, parallel::Buffer<Site>& sites) const;

 private:
  friend class Partition;

  struct alignas(parallel::kCacheLine) Block {
    parallel::Buffer<Site> sites;
    /// Where each tile starts in those, and then their number.
    std::vector<std::size_t> starts;
  };

  std::vector<Block> blocks_;
  std::vector<std::size_t> sizes_;
};

/// Cuts all of space into tiles of some thousand seekers, by a k-d tree over a sample. The radius is a fourth
/// axis, so that a few large seekers do not widen the reach of many small ones.
class Partition {
 public:
  /// Brings both deals up to date, and returns how many balls that took. A set whose sites have not changed
  /// stays as it was dealt, for as long as the tiles suit the other.
  std::size_t bin(const ListProblem& problem, bool seekers_changed, bool candidates_changed,
                  const parallel::Team& team);

  std::size_t tile_count() const { return tile_count_; }
  /// Each is in one tile.
  const Deal& seekers() const { return seekers_; }
  /// Each is in every tile whose seekers it may reach.
  const Deal& candidates() const { return candidates_; }

 private:
  /// The node of the lower side comes next.
  struct Node {
    /// 0 for a tile.
    std::size_t upper = 0;
    /// x, y, z or the radius.
    std::size_t field = 0;
    /// Seekers below this are on the lower side.
    double pivot = 0;
    std::size_t first_tile = 0;
    /// Candidates were dealt for seekers up to this radius. Negative if for none.
    double radius = -1;
  };
  struct Cutting;

  void plan(const ListProblem& problem);
  void cut(std::span<Sphere> sample, const Cutting& cutting, std::size_t depth);
  void deal_seekers(const Sites& seekers, const parallel::Team& team);
  bool is_lopsided() const;
  bool widen_tiles(const ListProblem& problem, bool anew);
  void deal_candidates(const ListProblem& problem, const parallel::Team& team);

  template <class SiteAt, class Split>
  void deal(std::span<const Sphere> all, std::size_t count, const SiteAt& site_at, const Split& split,
            Deal& dealt, const parallel::Team& team);
  template <class Split>
  void descend(std::size_t node, std::span<Site> sites, Site* spare, const Split& split,
               Deal::Block& block) const;

  std::vector<Node> nodes_;
  std::size_t tile_count_ = 0;
  std::size_t depth_ = 0;
  double typical_radius_ = 0;
  std::size_t most_seekers_in_tile_ = 0;
  /// The reach of two points that candidates were dealt for.
  double dealt_gap_ = 0;
  /// Of each tile's seekers. Negative if it has none.
  std::vector<double> largest_radii_;
  Deal seekers_, candidates_;
  parallel::PerWorker<parallel::Buffer<Site>> scratch_;
};

}  // namespace carom::lists
