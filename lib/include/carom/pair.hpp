#pragma once

#include <compare>
#include <cstdint>
#include <span>

#include "carom/balls.hpp"
#include "carom/export.h"

namespace carom {

/// A ball's place in the caller's arrays, counted from 0.
using Row = std::uint32_t;

/// Two rows. Lists of pairs ascend by `i`, then by `j`.
struct Pair {
  Row i;
  Row j;

  friend constexpr auto operator<=>(const Pair&, const Pair&) = default;
};

/// Two ids, the lower first. Lists of them ascend by `a`, then by `b`.
struct IdPair {
  Id a;
  Id b;

  friend constexpr auto operator<=>(const IdPair&, const IdPair&) = default;
};

/// A hash of a list of pairs that does not depend on their order: the wrapping sum of one hash a pair.
CAROM_API std::uint64_t digest(std::span<const Pair> pairs);

}  // namespace carom
