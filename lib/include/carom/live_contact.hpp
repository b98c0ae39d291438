#pragma once

#include <cstdint>

#include "carom/contact_key.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// A ball that overlaps another or a wall, or is held to it across a gap. The depth is then negative.
struct LiveContact {
  ContactKey key{};
  Vec3 normal{};  ///< Of unit length, from ball `a` to `b`.
  double depth = 0;
  Vec3 point{};  ///< The middle of the overlap, beside ball `a`.
  /// On ball `a`. For hard balls it is the latest step's impulse over `dt`. Under Reflect two balls get
  /// unequal impulses, and this is their mean, weighted by the radii.
  Vec3 force{};
};

struct ContactEvent {
  /// How many steps had been taken.
  std::uint64_t step = 0;
  ContactKey key{};
  /// Otherwise it ended.
  bool began = false;

  friend constexpr bool operator==(const ContactEvent&, const ContactEvent&) = default;
};

}  // namespace carom
