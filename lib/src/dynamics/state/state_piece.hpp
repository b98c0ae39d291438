#pragma once

#include <algorithm>

#include "dynamics/state/contact_table.hpp"

namespace carom::dynamics {

/// A State is saved and restored in pieces, so that nobody needs room for a copy of the whole. Its *summary*
/// is all that does not grow with the balls, and a piece has some of the rest. The members are as those of
/// State.
struct StatePiece {
  /// How many balls suit a piece: a small share of the memory, and yet not too many pieces.
  static std::size_t usual_size(std::size_t balls) { return std::max<std::size_t>(balls / 256, 1024); }

  Balls balls{};
  std::vector<Vec3> external_forces{}, external_torques{}, clump_offsets{};
  /// Each comes with its first ball, or later.
  std::vector<ClumpState> clumps{};
  std::vector<HalfStep> half_steps{};
  ContactTable contacts{};
  std::vector<ContactKey> begun{};
  std::vector<ContactEvent> events{};
};

}  // namespace carom::dynamics
