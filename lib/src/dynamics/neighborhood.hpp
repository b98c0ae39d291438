#pragma once

#include <cstdint>
#include <optional>

#include "carom/detector.hpp"
#include "carom/world_options.hpp"
#include "dynamics/candidate_list.hpp"
#include "dynamics/kept_tree.hpp"
#include "dynamics/slot_order.hpp"

namespace carom::dynamics {

/// Keeps a list of candidates that holds every pair that touches, and keeps neighbors close in memory.
class Neighborhood {
 public:
  /// Throws Error for a skin or thread count out of range.
  explicit Neighborhood(const WorldOptions& options);

  /// The square of the farthest that a ball in [begin, end) is from where the list saw it.
  double squared_travel(const BallStore& balls, std::size_t begin, std::size_t end) const;
  /// Call after each drift, with the greatest squared_travel().
  void note_step(double squared_travel);
  /// Call when balls have been added, removed or replaced.
  void invalidate() { valid_ = false; }

  /// Whether two balls that are not candidates might touch.
  bool stale() const { return !valid_ || travel_ > leeway_; }
  /// Lists the candidates anew, and may move balls to other slots. Throws Error if too many balls touch.
  void rebuild(BallStore& balls, const parallel::Team& team);

  const CandidateList& candidates() const { return candidates_; }
  /// No ball moves farther than half of this while the list is in use.
  double skin() const { return detector_.options().margin; }

 private:
  double choose_skin(double diameter) const;
  void sort_in_space(BallStore& balls, double reach, const parallel::Team& team);
  std::span<const Pair> search(const BallStore& balls, double skin);
  void set_skin(double skin);
  void anchor(const BallStore& balls, const parallel::Team& team);

  std::optional<double> given_skin_;
  Detector detector_;
  KeptTree tree_;  ///< Stands in for the detector with Method::octree.
  CandidateList candidates_;
  SlotOrder order_;
  BallStore spare_;

  parallel::Buffer<Vec3> anchors_;  ///< The centers that the list was made from.
  bool valid_ = false;              ///< Whether the anchors and candidates belong to the present slots.
  double leeway_ = 0;
  double travel_ = 0;
  double travel_since_sort_ = 0;
  std::uint64_t age_ = 0;  ///< In steps.
};

}  // namespace carom::dynamics
