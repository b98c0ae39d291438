#pragma once

#include "dynamics/step/setup.hpp"

// Fills the columns of a batch that a law reads, and `live`. The caller has set `size` and `dt`, and each
// list repeats its last contact up to a multiple of kMostLanes.
namespace carom::dynamics {

inline constexpr std::size_t kMostLanes = 8;

struct BatchSource {
  const Setup& setup;
  const Sphere* spheres;
  /// Those of the middle of the step.
  const Motion* motions;
  bool may_have_frozen;
  laws::ForceLaw::Needs needs;
  double reach;
};

/// Only the contacts in `have_moved` have had a middle of the step. Raises `deepest` to any deeper overlap,
/// as a share of the smaller radius.
void load_batch(const BatchSource& source, const Pair* pairs, std::uint64_t have_moved, laws::LawBatch& batch,
                double& deepest);
void load_batch(const BatchSource& source, const WallContact* walls, std::uint64_t have_moved,
                laws::LawBatch& batch, double& deepest);

}  // namespace carom::dynamics
