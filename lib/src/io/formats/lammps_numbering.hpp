#pragma once

#include <algorithm>
#include <string_view>

#include "carom/balls.hpp"

namespace carom::io {

/// LAMMPS counts ids and types from 1. Where carom's include 0, a file for LAMMPS has them all raised by 1.
struct LammpsNumbering {
  bool raises_ids = false;
  bool raises_types = false;

  /// The first frame settles the ids, so that a ball keeps its number through a trajectory. A world that
  /// starts empty numbers its balls from 0.
  void admit(const Balls& balls, bool is_first_frame) {
    if (is_first_frame) raises_ids = balls.id.empty() || std::ranges::min(balls.id) == 0;
    raises_types = raises_types || std::ranges::count(balls.type, 0U) > 0;
  }

  void undo(Balls& balls) const {
    const auto lower = [](auto& column) {
      if (std::ranges::count(column, 0U) == 0) std::ranges::for_each(column, [](auto& number) { --number; });
    };
    if (raises_ids) lower(balls.id);
    if (raises_types) lower(balls.type);
  }
};

/// A dump has the numbers that were raised, as they were, in these columns. A data file says so in its title.
inline constexpr std::string_view kOwnIdColumn = "i_carom_id";
inline constexpr std::string_view kOwnTypeColumn = "i_carom_type";

/// A data file has no column for it, so a frozen ball's row ends with this comment.
inline constexpr std::string_view kFrozenComment = "frozen";
/// Likewise, before the number of its clump.
inline constexpr std::string_view kClumpComment = "clump";

}  // namespace carom::io
