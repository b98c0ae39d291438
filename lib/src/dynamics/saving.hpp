#pragma once

#include "dynamics/state/state_piece.hpp"
#include "dynamics/step/contacts/contact_forces.hpp"
#include "dynamics/step/engine.hpp"

namespace carom::dynamics {

State summary_of(const Snapshot& world);

/// Gives a process's balls by ascending id, each with the contacts that it owns.
class StatePieces {
 public:
  /// The world must not change while this is in use.
  StatePieces(const Snapshot& world, const ContactSet& contacts);

  std::size_t ball_count() const { return slots_.size(); }
  bool has_more() const;
  /// Up to `count` balls, and a few times as many events. Its contacts have all their columns, even without
  /// rows.
  StatePiece next(std::size_t count);

 private:
  void add_contacts(Slot slot, std::vector<ContactPlace>& places) const;

  const Setup& setup_;
  const WorldState& state_;
  std::span<const Patch> patches_;
  parallel::Buffer<Slot> slots_;
  /// By slot: the first of the ball's own pairs among its patch's candidates, if it has any.
  std::vector<std::uint32_t> first_pairs_;
  std::size_t given_balls_ = 0, given_begun_ = 0, given_events_ = 0;
};

State save(Engine& engine);

}  // namespace carom::dynamics
