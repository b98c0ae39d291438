#pragma once

#include <span>
#include <vector>

#include "carom/live_contact.hpp"

namespace carom::dynamics {

/// Turns each step's contacts into beginnings and ends. Within a step, ends come first, and each kind
/// ascends.
class EventLog {
 public:
  /// `touching` is in any order.
  void note_step(std::uint64_t step, std::vector<ContactKey> touching);
  /// `ids` ascend.
  void note_removal(std::uint64_t step, std::span<const Id> ids);

  /// The contacts that have begun and not ended, ascending.
  std::vector<ContactKey> begun;
  /// Those that the host has not yet taken.
  std::vector<ContactEvent> waiting;
};

}  // namespace carom::dynamics
