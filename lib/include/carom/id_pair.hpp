#pragma once

#include <compare>

#include "carom/balls.hpp"

namespace carom {

/// Two balls' ids, the lower first.
struct IdPair {
  Id i;
  Id j;

  friend constexpr auto operator<=>(const IdPair&, const IdPair&) = default;
};

}  // namespace carom
