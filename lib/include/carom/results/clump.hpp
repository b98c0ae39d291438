#pragma once

#include <cstdint>

#include "carom/pose.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// Balls that move as one rigid body. Where they overlap, the space counts once.
struct Clump {
  /// As in Balls::clump.
  std::uint64_t number = 0;
  /// Its center of mass, and what turns x, y and z into its principal axes.
  Pose pose{};
  Vec3 velocity{};
  Vec3 spin{};
  /// About its center.
  Vec3 angular_momentum{};
  double mass = 0;
  double volume = 0;
  /// Of inertia, about those axes and ascending. In a flat scene, all three are that about the normal.
  Vec3 moments{};
};

}  // namespace carom
