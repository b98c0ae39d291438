#pragma once

#include <cstdint>
#include <optional>

#include "carom/vec3.hpp"

namespace carom {

/// One ball, to add to a World. Its defaults are those of Balls.
struct Ball {
  Vec3 center{};
  double radius = 0;
  Vec3 velocity{};
  Vec3 spin{};
  std::optional<double> mass{};
  std::uint32_t type = 1;
  bool frozen = false;
};

}  // namespace carom
