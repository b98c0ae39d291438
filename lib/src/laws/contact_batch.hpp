#pragma once

#include "carom/host/custom_law.hpp"
#include "dynamics/neighbors/patch.hpp"

namespace carom::laws {

inline constexpr std::size_t kBatchSize = ContactBatch::kCapacity;
static_assert(kBatchSize == dynamics::kWord);

using Numbers = ContactBatch::Numbers;
using VectorColumns = ContactBatch::Vectors;

/// A ContactBatch, and what only the built-in laws see. They work on whole vectors, for which the last
/// contact is repeated. `material_pair` is filled only where there are several materials.
struct LawBatch : ContactBatch {
  /// Only for ForceLaw::Needs::mid_step_geometry: the normal in the middle of the step, and the share of each
  /// radius at which the two levers meet.
  VectorColumns mid_step_normal;
  Numbers lever_share;
  /// A bit for each contact that was one before.
  std::uint64_t remembered;
  /// The same for the bonds that have just broken, and for those of them that did so in shear.
  std::uint64_t broken, sheared;
};

}  // namespace carom::laws
