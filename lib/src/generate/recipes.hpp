#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "carom/vec3.hpp"
#include "generate/sets.hpp"
#include "numeric/random.hpp"

namespace carom::recipes {

struct Ball {
  Vec3 center;
  double radius;
};

/// Gives ball number `index` of a scene, before shuffling. `random` is Random(seed, index).
using Placer = std::function<Ball(std::size_t index, Random random)>;

/// Streams for choices about a whole scene. No ball has so high an index.
inline constexpr std::uint64_t kLayoutStream = std::uint64_t{1} << 32;
inline constexpr std::uint64_t kShuffleStream = kLayoutStream + 1;

struct Recipe {
  GeneratedSet set;
  /// Settles what the balls share, such as the size of their box. `count` is at least 1.
  Placer (*plan)(std::size_t count, std::uint64_t seed);
  bool shuffled = true;
};

inline constexpr double kRadius = 0.5;

/// The side of a cube that `count` balls of kRadius fill as densely as in the uniform scene.
double dense_side(std::size_t count);

std::span<const Recipe> standard_recipes();
std::span<const Recipe> hard_recipes();

}  // namespace carom::recipes
