#pragma once

#include <optional>
#include <vector>

#include "carom/law.hpp"
#include "carom/search_options.hpp"
#include "carom/vec3.hpp"
#include "carom/wall.hpp"

namespace carom {

/// The last three options change the speed and never the result.
struct WorldOptions {
  /// The length of a step. Positive.
  double dt = 1e-3;
  Vec3 gravity{};
  Law law{};
  std::vector<Wall> walls{};
  /// The gap across which balls are remembered as candidates for contact. By default it follows their sizes,
  /// crowding and speed.
  std::optional<double> skin{};
  Method method = Method::hash;
  /// The most threads to use; 0 takes those of the caller's TBB arena.
  int threads = 0;
};

}  // namespace carom
