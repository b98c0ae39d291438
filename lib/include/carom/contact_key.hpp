#pragma once

#include <compare>
#include <cstdint>

#include "carom/balls.hpp"

namespace carom {

/// Names a contact in a World. Lists of contacts ascend by `a`; a ball's partners come before its walls.
struct ContactKey {
  /// A ball's id: of two balls, the lower.
  Id a = 0;
  bool with_wall = false;
  /// The other ball's id, or the wall's place in WorldOptions::walls.
  Id b = 0;
  /// Tells apart a ball's contacts with one wall, as in a corner. It lasts while the ball rolls on.
  std::uint32_t spot = 0;

  friend constexpr auto operator<=>(const ContactKey&, const ContactKey&) = default;
};

}  // namespace carom
