#pragma once

#include "geometry/vec3_math.hpp"

namespace carom {

struct Separation {
  Vec3 normal;  ///< Of unit length.
  double distance;
};

/// Squares below this have lost bits to underflow.
inline constexpr double kLeastExactSquare = 0x1p-900;

/// The one definition of a contact's normal: the direction of `offset`, which leads from one center to the
/// other. Equal centers have no direction, so theirs is +x from the lower row or id to the higher, and
/// `ascending` says whether the offset leads that way. Swapping the balls negates the normal exactly.
[[gnu::always_inline]] inline Separation separation(Vec3 offset, bool ascending) {
  // Lifts any offset clear of underflow.
  constexpr double kMagnification = 0x1p600;

  if (dot(offset, offset) >= kLeastExactSquare) [[likely]] {
    const double distance = length(offset);
    return {offset / distance, distance};
  }
  if (offset == Vec3{}) return {{ascending ? 1.0 : -1.0, 0, 0}, 0};
  const Vec3 magnified = kMagnification * offset;
  const double distance = length(magnified);
  return {magnified / distance, distance / kMagnification};
}

}  // namespace carom
