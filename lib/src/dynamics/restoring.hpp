#pragma once

#include <unordered_map>
#include "dynamics/state/state_piece.hpp"
#include "dynamics/step/engine.hpp"

namespace carom::dynamics {

/// Makes a world's state from pieces. Each call throws Error for what is not valid.
class Restorer {
 public:
  /// Takes only the summary of `saved`, whose stage the engine is in. The pieces will have so many `balls` in
  /// all.
  Restorer(const State& saved, Engine& engine, std::size_t balls);

  /// A contact comes with the ball that owns it, or later, and a ball's contacts come together and ascend.
  /// Those of other balls are passed over.
  void add(const StatePiece& piece);
  /// Among several processes, call it together after all balls, and before any clump or contact.
  void unite_clumps();
  const BallStore& balls() const { return state_.balls; }
  /// Gives the engine that state, and has changed nothing until then.
  void finish() &&;

 private:
  void add_balls(const StatePiece& piece);
  void add_clumps(std::span<const ClumpState> clumps);
  bool restore_clump(Slot lead);
  void add_contacts(const ContactTable& contacts);

  Engine& engine_;
  const Setup& setup_;
  std::size_t expected_balls_;
  WorldState state_;
  std::vector<walls::MovingWall> walls_;
  /// For the number of each clump among the balls.
  std::unordered_map<std::uint64_t, std::optional<ClumpState>> clumps_;
  SlotIndex index_;
  Id above_all_ = 0;
  bool ids_may_repeat_ = false;
};

/// Gives the pairs of a restored engine their history, piece by piece and with no copy of them all. Contacts
/// with walls cannot wait for this, since they are told apart by their history.
class PairRestorer {
 public:
  explicit PairRestorer(Engine& engine);

  /// Passes over any that are far apart, or are another process's. Throws Error for one that is not valid.
  void add(const ContactTable& pairs);

 private:
  const Setup& setup_;
  PatchSet& patches_;
  const BallStore& balls_;
  SlotIndex index_;
};

void restore(const State& state, Engine& engine);

}  // namespace carom::dynamics
