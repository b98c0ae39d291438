#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/candidate_dealer.hpp"
#include "dynamics/neighbors/kept_tree.hpp"
#include "dynamics/neighbors/newcomers.hpp"
#include "dynamics/neighbors/skin.hpp"
#include "dynamics/state/decomposition.hpp"
#include "search/pair_search.hpp"
#include "search/travel.hpp"

namespace carom::dynamics {

/// Keeps patches whose candidates hold every pair within a law's reach, and keeps neighbors close in memory.
///
/// Between a dissolve() and the next rebuild() there are no patches, and the contacts are in the archive.
class VerletList {
 public:
  /// Throws Error for a skin or thread count out of range. `reach` may grow, and the list is then stale.
  VerletList(const WorldOptions& options, const PeriodicCell& cell, const double& reach,
             std::size_t history_width);

  /// Unless only `dt` differs, the list must be dissolved.
  void take_options(const WorldOptions& options, std::size_t history_width);

  PatchSet& patches() { return patches_; }
  const PatchSet& patches() const { return patches_; }
  /// By slot: the centers that the list was made from.
  const Vec3* anchors() const { return anchors_.data(); }
  /// Of the cell since then. Anchors follow it, so a ball that only goes with the flow has not moved.
  const Gradient& strain() const { return strain_; }
  void note_strain(const Gradient& more);
  Vec3 move_to(Vec3 center, Slot slot) const {
    return (center - anchors_[slot]) - strain_(anchors_[slot] - cell_.origin());
  }
  /// For the next rebuild.
  void set_domain(const Domain& domain, Decomposition& ranks);
  std::size_t candidate_count() const { return candidate_count_; }
  double skin() const { return skin_; }

  /// How far balls are from their anchors, and how far the walls have come.
  struct Moves {
    Travel of_balls{};
    double of_walls = 0;

    void add(const Moves& other) {
      of_balls.add(other.of_balls);
      of_walls = std::max(of_walls, other.of_walls);
    }
  };
  /// Call after each drift, with this process's moves and bounds on those of all.
  void note_step(const Moves& own, const Moves& of_all);
  /// Bounds on the moves after one more drift, which moves the balls by at most `drift`.
  Moves moves_after(const Travel& drift, double wall_travel) const;

  /// What a process tells the others of its list, after a drift.
  struct Use {
    Moves moves{};
    ListCounts counts{};

    void add(const Use& other) {
      moves.add(other.moves);
      counts.add(other.counts);
    }
  };
  Use own_use() const;
  void agree_on(const Use& of_all);

  /// Call when some balls have been put elsewhere, with their travel from their anchors.
  void note_moves(const Travel& of_balls) {
    moves_.add(of_balls);
    is_untouched_ = false;
  }

  void make_stale() {
    allowed_travel_ = -1;
    is_untouched_ = false;
  }
  /// How much closer two balls may come, and a ball and a wall, before the list is stale.
  double room_between_balls() const { return allowed_travel_ - (moves_.approach() + closed_by_strain_); }
  double room_to_walls() const { return allowed_travel_ - (moves_.farthest() + wall_travel_); }
  /// The same for a list that has just been made.
  double room_when_new() const { return allowed_travel_; }
  bool is_dissolved() const { return is_dissolved_; }
  /// Whether two balls that are not candidates might be in reach, or a ball may have moved farther than the
  /// skin.
  bool is_stale() const { return is_dissolved_ || (travel() > allowed_travel_ && !is_untouched_); }
  /// Whether another skin would soon pay for a rebuild.
  bool has_wrong_skin() const;

  /// Moves the contacts into the archive, and drops the ghosts. Pairs are forgotten unless `keeps_pairs`.
  void dissolve(bool keeps_pairs, BallStore& balls, ContactArchive& archive, Decomposition& ranks,
                const parallel::Team& team);
  /// Drops the patches with all that they hold. Call when the balls have been replaced.
  void discard();
  /// Lists the candidates of a dissolved list anew, and may move balls to other slots and processes. Throws
  /// Error if too many balls touch.
  [[gnu::noinline]] void rebuild(BallStore& balls, ContactArchive& archive, Decomposition& ranks,
                                 const parallel::Team& team);
  /// Gives the balls that have been added patches of their own. False if a rebuild is needed, or is cheaper.
  bool take_newcomers(const BallStore& balls, const parallel::Team& team);

 private:
  double travel() const;
  ListRecord record() const;
  void choose_skin(const BallStore& balls, Decomposition& ranks, const parallel::Team& team);
  void sort_in_space(BallStore& balls, const parallel::Team& team);
  void anchor(const BallStore& balls, std::size_t first, const parallel::Team& team);
  std::span<const Pair> search(const BallStore& balls);

  const PeriodicCell& cell_;
  double dt_ = 0;
  const double& reach_;
  std::optional<double> given_skin_;
  bool has_walls_or_outlets_ = false;

  /// What only a rebuild needs.
  struct Tools {
    explicit Tools(const SearchOptions& options) : search(options) {}

    PairSearch search;
    CandidateDealer dealer;
    parallel::KeySort sorter;
    parallel::Buffer<std::byte> spare;
  };

  SearchOptions search_options_;
  std::unique_ptr<Tools> tools_;
  KeptTree tree_;  ///< Stands in for the search with Method::octree, in open space.
  NewcomerSearch newcomers_;
  PatchSet patches_;

  bool is_dissolved_ = true;
  /// Nothing has moved since the search, so even a list without a skin holds.
  bool is_untouched_ = false;
  parallel::Buffer<Vec3> anchors_;
  Extremes extremes_;
  double skin_ = 0;
  double allowed_travel_ = 0;
  Travel moves_;
  double wall_travel_ = 0;
  Gradient strain_;
  /// The most that it has taken from the gap of a pair that is not listed.
  double closed_by_strain_ = 0;
  Moves own_moves_;
  /// Of all processes, if there are others.
  std::optional<ListCounts> agreed_counts_;

  // What steers the skin, the order in memory and the processes' shares.
  double diameter_ = 0;
  std::size_t candidate_count_ = 0;
  std::size_t newcomer_patches_ = 0;
  std::uint64_t age_ = 0;  ///< In steps.
  std::optional<ListRecord> latest_record_;
  std::vector<double> work_;
  /// Infinite if the balls are in no order.
  double travel_since_sort_ = HUGE_VAL;
  std::size_t sorted_slots_ = 0;
};

}  // namespace carom::dynamics
