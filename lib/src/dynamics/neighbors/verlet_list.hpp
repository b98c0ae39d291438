#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "carom/detector.hpp"
#include "carom/world_options.hpp"
#include "dynamics/neighbors/candidate_dealer.hpp"
#include "dynamics/neighbors/decomposition.hpp"
#include "dynamics/neighbors/kept_tree.hpp"
#include "parallel/key_sort.hpp"
#include "search/travel.hpp"

namespace carom::dynamics {

/// Keeps patches whose candidates hold every pair that touches, and keeps neighbors close in memory.
class VerletList {
 public:
  /// Throws Error for a skin or thread count out of range.
  VerletList(const WorldOptions& options, const PeriodicCell& cell);

  /// By slot: the centers that the list was made from.
  const Vec3* anchors() const { return anchors_.data(); }
  /// Call after each drift, with the travel of all balls from their anchors, and that of the walls.
  void note_step(const Travel& travel, double of_walls);
  /// Call when balls have been added, removed or replaced.
  void invalidate() { valid_ = false; }

  /// Whether two balls that are not candidates might touch, or a ball may have moved farther than the skin.
  bool stale() const { return !valid_ || travel_ > allowed_travel_; }
  /// Lists the candidates anew, and may move balls to other slots and processes. Throws Error if too many
  /// balls touch.
  void rebuild(BallStore& balls, ContactArchive& archive, Decomposition& ranks, const parallel::Team& team);

  std::span<Patch> patches() { return patches_; }
  std::size_t candidate_count() const { return candidate_count_; }
  double skin() const { return detector_.options().margin; }

 private:
  double choose_skin(double diameter, Decomposition& ranks) const;
  void sort_in_space(BallStore& balls, double reach, const parallel::Team& team);
  Extremes anchor(const BallStore& balls, const parallel::Team& team);
  std::span<const Pair> search(const BallStore& balls, double skin);
  void set_skin(double skin, std::uint64_t max_pairs);

  const PeriodicCell& cell_;
  std::optional<double> given_skin_;
  bool has_equipment_;
  Detector detector_;
  KeptTree tree_;  ///< Stands in for the detector with Method::octree, in open space.
  CandidateDealer dealer_;
  std::vector<Patch> patches_;
  std::size_t candidate_count_ = 0;
  parallel::KeySort sorter_;
  BallStore spare_;

  parallel::Buffer<Vec3> anchors_;
  bool valid_ = false;  ///< Whether the anchors and patches belong to the present slots.
  double allowed_travel_ = 0;
  double travel_ = 0;  ///< How much of the skin has been used up.
  double travel_since_sort_ = 0;
  std::uint64_t age_ = 0;  ///< In steps.
};

}  // namespace carom::dynamics
