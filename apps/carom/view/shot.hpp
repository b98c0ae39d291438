#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "carom/io/read.hpp"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"
#include "carom/state.hpp"
#include "walls/moving_wall.hpp"

namespace carom::command {

/// In the order in which they are preferred.
enum class Coloring : unsigned char { type, clump, speed, radius, contacts };
inline constexpr std::array<const char*, 5> kColoringNames{"type", "clump", "speed", "radius", "contacts"};

/// What can be drawn between the balls.
enum class Network : unsigned char { forces, bonds, contacts };
inline constexpr std::array<const char*, 3> kNetworkNames{"forces", "bonds", "contacts"};
inline constexpr std::array<Vec3, 3> kNetworkColors{
    {{0.55, 0.02, 0.10}, {0.20, 0.25, 0.35}, {0.80, 0.35, 0.10}}};
/// Force chains go from this to their own color, as they thicken to kStrongChain.
inline constexpr Vec3 kWeakChainColor{0.98, 0.75, 0.45};
inline constexpr double kStrongChain = 0.45;
/// Of their radii, while a network is drawn.
inline constexpr double kShrunkShare = 0.3;

/// For types and clumps. A ball that is in no clump gets kNoClumpColor.
inline constexpr std::array<Vec3, 10> kSwatches{{{0.20, 0.47, 0.80},
                                                 {0.98, 0.62, 0.16},
                                                 {0.25, 0.70, 0.42},
                                                 {0.86, 0.30, 0.32},
                                                 {0.60, 0.44, 0.80},
                                                 {0.95, 0.86, 0.30},
                                                 {0.35, 0.80, 0.86},
                                                 {0.62, 0.44, 0.28},
                                                 {0.95, 0.58, 0.78},
                                                 {0.62, 0.76, 0.24}}};
inline constexpr Vec3 kNoClumpColor{0.75, 0.75, 0.75};

/// From low values to high, as red, green and blue. It grows steadily lighter, so it also reads in gray.
inline constexpr std::array<Vec3, 5> kPalette{
    {{0.16, 0.24, 0.56}, {0.13, 0.52, 0.70}, {0.30, 0.72, 0.58}, {0.88, 0.78, 0.28}, {1.00, 0.92, 0.70}}};

/// How the balls are first seen.
struct Look {
  /// By default the first that differs among the balls.
  std::optional<Coloring> coloring;
  std::optional<Network> network;
  /// The axis that points up: by default against gravity, or z.
  std::optional<std::size_t> up;
  /// Leaves out the near half along this axis.
  std::optional<std::size_t> cut;
};

/// What only a run or a checkpoint knows of the pairs of balls, by their ids.
struct Links {
  struct Force {
    Id a, b;
    double size;
  };
  std::vector<Force> forces;
  std::vector<std::array<Id, 2>> bonds;
};
Links links_of(std::span<const LiveContact> contacts, std::span<const Bond> bonds);
Links links_of(const State& state);

/// One frame, as it is given.
struct Take {
  io::BallFile frame;
  SearchOptions search;
  std::vector<walls::PlacedWall> walls;
  std::optional<Links> links{};
};

/// Between two rows.
struct Stick {
  Pair rows;
  /// As a share of the smaller ball's.
  float radius;
};

/// One frame, ready to draw.
struct Shot {
  /// The centers are inside the periodic cell.
  Balls balls;
  std::vector<Pair> pairs;
  /// The force chains: the contacts whose force is above the mean.
  std::vector<Stick> chains;
  std::vector<Pair> bonds;
  /// For each ball.
  std::vector<double> speeds, contacts;
  /// Around the balls, but for a few that would shrink all others to a dot. Nothing if there are none.
  std::optional<Box> bounds;
  std::optional<std::uint64_t> step;
  double time = 0;
  std::vector<walls::PlacedWall> walls;

  explicit Shot(Take take);

  /// For the three colorings that have a scale.
  const std::vector<double>& values(Coloring coloring) const {
    return coloring == Coloring::speed ? speeds : coloring == Coloring::radius ? balls.radius : contacts;
  }
  Coloring best_coloring() const;

 private:
  void take_links(const Links& links);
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
