#pragma once

#include "carom/vec3.hpp"

namespace carom {

/// An axis-aligned box, by its least and greatest corners.
struct Box {
  Vec3 min{};
  Vec3 max{};

  friend constexpr bool operator==(const Box&, const Box&) = default;
};

}  // namespace carom
