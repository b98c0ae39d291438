#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "carom/live_contact.hpp"
#include "carom/options/bonds.hpp"
#include "carom/shapes.hpp"

namespace carom::io {

/// How thick these are drawn, as shares of the smaller ball's radius.
inline constexpr double kBondRadius = 0.2;
inline double chain_radius(double force_over_mean) { return std::min(0.1 * force_over_mean, 0.8); }

struct BallLoad {
  /// Of its contacts, over its own volume. Compression is positive.
  std::array<Vec3, 3> stress{};
  double pressure = 0;
  /// How many balls it touches.
  std::uint32_t coordination = 0;
};

/// From the center of a contact's first ball to that of the other's nearest image, or to the wall.
struct ContactLine {
  LiveContact contact;
  std::array<Vec3, 2> ends;
  /// Of the smaller ball.
  double radius;
  /// Compression is positive.
  double normal_force;
};

struct BondLine {
  Bond bond;
  std::array<Vec3, 2> ends;
  double radius;
};

/// A triangle of a wall, with what the contacts that are nearest to it do to it.
struct WallFacet {
  Triangle corners;
  std::uint32_t wall;
  Vec3 force{};
  double pressure = 0;
};

/// What passes between the balls and the walls of a frame.
struct FrameLoads {
  /// For each row.
  std::vector<BallLoad> balls;
  std::vector<ContactLine> contacts;
  std::vector<BondLine> bonds;
  std::vector<WallFacet> facets;
};

}  // namespace carom::io
