#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "carom/ball_view.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// A ball's name, which never changes.
using Id = std::uint64_t;

/// Owned balls, as a structure of arrays. Only the centers and radii are needed; any other column is either
/// as long as those or empty, which stands for its default and takes no memory.
struct Balls {
  std::vector<double> x{}, y{}, z{}, radius{};
  std::vector<Id> id{};                  ///< Default: the row.
  std::vector<double> vx{}, vy{}, vz{};  ///< Velocity. Default: 0.
  std::vector<double> wx{}, wy{}, wz{};  ///< Spin, in radians per unit time. Default: 0.
  std::vector<double> mass{};            ///< Default: the ball's volume, as if its density were 1.
  std::vector<std::uint32_t> type{};     ///< Default: 1.
  std::vector<std::uint8_t> frozen{};    ///< Not 0 for a ball that never moves. Default: 0.
  /// Balls that share a positive number move as one rigid body. Each has the mass that it would have alone.
  std::vector<std::uint64_t> clump{};

  std::size_t size() const { return radius.size(); }
  operator BallView() const& { return {x, y, z, radius}; }
  /// A view of a temporary takes its centers and radii over, so that it can be kept.
  operator BallView() && { return {std::move(x), std::move(y), std::move(z), std::move(radius)}; }
};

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
