#pragma once

#include <string>
#include <vector>

#include "dynamics/step/snapshot.hpp"

namespace carom::dynamics {

struct Warning {
  enum class Kind : std::uint8_t {
    deep_overlap,
    pour_behind,
    pour_stopped_short,
  };

  Kind kind;
  std::string text;
  /// Which one, for the last two kinds.
  std::size_t pour = 0;
};

/// As World::warnings.
std::vector<Warning> warnings(const Snapshot& world);

}  // namespace carom::dynamics
