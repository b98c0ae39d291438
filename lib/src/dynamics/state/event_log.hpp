#pragma once

#include <span>
#include <vector>

#include "carom/live_contact.hpp"
#include "carom/options/bonds.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::dynamics {

/// Turns each step's contacts into beginnings and ends. Within a step, ends come first, and each kind
/// ascends.
class EventLog {
 public:
  /// `touching` ascends.
  void note_step(std::uint64_t step, parallel::Buffer<ContactKey> touching, const parallel::Team& team);
  void note_removal(std::uint64_t step, std::span<const Id> ids, const parallel::Team& team);
  /// In any order, and without their step.
  void note_breaks(std::uint64_t step, std::span<BondBreak> broken);

  /// The contacts that have begun and not ended, ascending.
  parallel::Buffer<ContactKey> begun;
  /// Those that the host has not yet taken.
  std::vector<ContactEvent> waiting;
  std::vector<BondBreak> breaks;
};

}  // namespace carom::dynamics
