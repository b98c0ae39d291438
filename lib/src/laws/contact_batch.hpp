#pragma once

#include <array>
#include <cstdint>

#include "dynamics/neighbors/patch.hpp"

namespace carom::laws {

inline constexpr std::size_t kBatchSize = dynamics::kWord;

/// A number for each contact of a batch. It is a cache line longer than that, or every eighth column would
/// lie in the same sets of the cache.
struct alignas(64) Numbers : std::array<double, kBatchSize + 8> {};

struct VectorColumns {
  Numbers x, y, z;

  Vec3 operator[](std::size_t k) const { return {x[k], y[k], z[k]}; }
};

/// Contacts as columns, each of a ball `a` with another ball or a wall. It fits the L1 cache.
///
/// A law works on whole vectors: the last contact is repeated up to a multiple of eight, and what a law gives
/// for those, or for a contact that does not live on, is ignored.
struct ContactBatch {
  std::size_t size;
  /// The length of the step.
  double dt;
  /// False if the step has been taken, and its forces are asked for again. The history then is what it left,
  /// and must not grow; what a law writes there is ignored.
  bool advances;
  /// A bit for each contact: whether its gap is less than the law's reach, and whether it was a contact
  /// before.
  std::uint64_t in_reach;
  std::uint64_t remembered;

  VectorColumns normal;  ///< Toward a.
  Numbers overlap;       ///< Negative across a gap.
  Numbers radius_a;
  Numbers radius_b;  ///< A wall's is 0.
  Numbers reduced_radius, reduced_mass;
  /// These are of the middle of the step.
  VectorColumns velocity;  ///< Of a's center, from b's.
  VectorColumns spin_a, spin_b;
  /// Only for ForceLaw::Needs::mid_step_geometry: the normal in the middle of the step, and the share of each
  /// radius at which the two levers meet.
  VectorColumns mid_step_normal;
  Numbers lever_share;
  /// Only with several materials: the number of a's, times their count, plus that of the other's.
  std::array<std::uint32_t, kBatchSize> material_pair;
  /// Columns of kBatchSize numbers, one after another, which the law updates. They are zero for a new
  /// contact.
  double* history;

  // What the law gives.
  VectorColumns force;  ///< On a.
  VectorColumns torque_a, torque_b;
  /// The contacts that live on. It starts as `in_reach`, and a law may clear bits.
  std::uint64_t live;
};

}  // namespace carom::laws
