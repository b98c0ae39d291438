#pragma once

#include <cstdint>

#include "carom/balls.hpp"

namespace carom {

/// Everything that a World's next step reads, apart from its options.
struct State {
  Balls balls{};
  std::uint64_t steps = 0;  ///< Steps taken so far.
  Id next_id = 0;           ///< The least id that a new ball may be given.
  double remainder = 0;     ///< Time that World::advance has been given and has not yet used.
};

}  // namespace carom
