#pragma once

#include <variant>

namespace carom {

/// Each ball of an approaching pair mirrors its own velocity, v - 2 (v.n) n, and so keeps its speed.
/// Mass and spin play no part.
struct Reflect {};

/// What happens when balls touch each other or a wall.
using Law = std::variant<Reflect>;

}  // namespace carom
