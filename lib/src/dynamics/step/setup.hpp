#pragma once

#include <memory>

#include "carom/world_options.hpp"
#include "geometry/flatness.hpp"
#include "laws/ambient.hpp"
#include "laws/beams.hpp"

namespace carom::dynamics {

/// What a world's options come to. A step changes only the cell, if that deforms.
struct Setup {
  /// Throws Error for an option out of range.
  explicit Setup(const WorldOptions& given);

  /// What `reach` must be for balls of up to this radius.
  double reach_for(double radius) const;
  /// The bond's part of a contact's history.
  template <class Number>
  HistoryOf<Number> bond_history(HistoryOf<Number> all) const {
    return {&all[history_width - laws::width_of(laws::Beams::kHistory)], all.stride};
  }

  WorldOptions options;
  parallel::Team team;
  PeriodicCell cell;
  Flatness flatness;
  laws::Materials materials;
  std::unique_ptr<laws::ContactLaw> law;
  /// One of these two is `law`, and the other is null.
  const laws::ForceLaw* force_law;
  laws::CollisionLaw* collision_law;
  std::size_t history_width;
  laws::Beams beams;
  laws::Ambient ambient;
  bool has_free_walls;
  /// The widest gap across which pairs are shown to the law. It grows with the largest ball, between steps,
  /// and no result depends on it.
  double reach;
  std::unique_ptr<Decomposition> ranks = std::make_unique<Decomposition>();
};

}  // namespace carom::dynamics
