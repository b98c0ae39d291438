#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "carom/io/read.hpp"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"
#include "walls/moving_wall.hpp"

namespace carom::command {

enum class Coloring : unsigned char { speed, radius, contacts };
inline constexpr std::array<const char*, 3> kColoringNames{"speed", "radius", "contacts"};

/// From low values to high, as red, green and blue. It grows steadily lighter, so it also reads in gray.
inline constexpr std::array<Vec3, 5> kPalette{
    {{0.16, 0.24, 0.56}, {0.13, 0.52, 0.70}, {0.30, 0.72, 0.58}, {0.88, 0.78, 0.28}, {1.00, 0.92, 0.70}}};

/// How the balls are first seen.
struct Look {
  /// By default speed, or else radius, or else contacts, whichever first differs among the balls.
  std::optional<Coloring> coloring;
  /// The axis that points up: by default against gravity, or z.
  std::optional<std::size_t> up;
  /// Leaves out the near half along this axis.
  std::optional<std::size_t> cut;
};

/// One frame, ready to draw.
struct Shot {
  /// The centers are inside the periodic cell.
  Balls balls;
  std::vector<Pair> pairs;
  /// For each Coloring, a value for each ball.
  std::array<std::vector<double>, 3> values;
  /// Around the balls, but for a few that would shrink all others to a dot. Nothing if there are none.
  std::optional<Box> bounds;
  std::optional<std::uint64_t> step;
  double time = 0;
  std::vector<walls::PlacedWall> walls;

  Shot(io::BallFile frame, const SearchOptions& search, std::vector<walls::PlacedWall> placed);

  Coloring best_coloring() const;
};

/// Those that are present.
std::vector<walls::PlacedWall> placed_walls(std::span<const walls::MovingWall> walls);

/// What all frames share.
struct Backdrop {
  std::string title;
  Vec3 gravity{};
  Look look{};
};

/// An orthographic view of a box.
struct Camera {
  /// Around the balls, and the walls that have an end.
  Box bounds;
  std::size_t up;
  /// In radians: about the up axis, and above the horizon.
  double turn, tilt;

  Camera(const Backdrop& backdrop, const std::optional<Box>& of_balls,
         std::span<const walls::PlacedWall> walls);

  /// To the right of the picture, to its top, and toward the eye.
  std::array<Vec3, 3> axes() const;
};

}  // namespace carom::command
