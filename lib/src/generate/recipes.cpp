// To add a kind of scene, write its function and give it a line in kRecipes.

#include "generate/recipes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "geometry/vec3_math.hpp"
#include "numeric/portable_math.hpp"

namespace carom::recipes {
namespace {

constexpr double kDenseFraction = 0.3;

/// The side of the cube that balls fill to `fraction`, given the sum of their cubed radii.
double cube_side(double cubed_radii, double fraction) {
  return portable::cbrt(4 * std::numbers::pi / 3 * cubed_radii / fraction);
}

double equal_balls_side(std::size_t count, double fraction) {
  return cube_side(static_cast<double>(count) * (kRadius * kRadius * kRadius), fraction);
}

Placer scatter(double side) {
  return [=](std::size_t, Random random) { return Ball{side * random.in_unit_cube(), kRadius}; };
}

Placer uniform(std::size_t count, std::uint64_t) { return scatter(dense_side(count)); }

Placer dilute(std::size_t count, std::uint64_t) { return scatter(equal_balls_side(count, 0.005)); }

Placer packed(std::size_t count, std::uint64_t) {
  static constexpr std::array<Vec3, 4> kBasis{{{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}};
  static constexpr double kCellWidth = 0.98 * std::numbers::sqrt2;  // Neighbors are 0.98 apart.
  std::size_t across = 1;
  while (across * across * across * kBasis.size() < count) ++across;
  return [=](std::size_t index, Random random) {
    const std::size_t cell = index / kBasis.size();
    const auto digit = [&](std::size_t unit) { return static_cast<double>(cell / unit % across); };
    const Vec3 site = Vec3{digit(across * across), digit(across), digit(1)} + kBasis[index % kBasis.size()];
    return Ball{kCellWidth * site + 0.025 * random.normal_vector(), random.uniform(0.475, 0.525)};
  };
}

Placer graded(std::size_t count, std::uint64_t seed) {
  const auto cubed_radius = [](Random& random) {
    return kRadius * kRadius * kRadius / random.uniform(1, 1e-6);
  };
  // A few large balls hold much of the volume, so the expected sum would be far from the real one.
  double cubed_radii = 0;
  for (std::size_t index = 0; index < count; ++index) {
    Random random(seed, index);
    cubed_radii += cubed_radius(random);
  }
  return [=, side = cube_side(cubed_radii, kDenseFraction)](std::size_t, Random random) {
    const double radius = portable::cbrt(cubed_radius(random));
    return Ball{side * random.in_unit_cube(), radius};
  };
}

Placer boulder(std::size_t count, std::uint64_t) {
  const double side = dense_side(count);
  return [=, small = scatter(side)](std::size_t index, Random random) {
    return index == 0 ? Ball{side * Vec3{0.5, 0.5, -0.98}, side} : small(index, random);
  };
}

struct Clump {
  std::size_t end;  ///< One past the index of its last ball.
  Vec3 center;
  double width;
};

std::vector<Clump> plan_clumps(std::size_t count, Random random) {
  // Squares of normal numbers, scaled to sum to 1, follow the Dirichlet distribution with parameter 1/2.
  std::array<double, 200> running_weights{};
  double total = 0;
  for (double& running : running_weights) {
    const double root = random.normal();
    running = total += root * root;
  }
  std::vector<Clump> clumps;
  std::size_t begin = 0;
  for (const double running : running_weights) {
    const auto end = static_cast<std::size_t>(running / total * static_cast<double>(count));
    clumps.push_back(
        {end, 1e5 * random.in_unit_cube(), 0.35 * portable::cbrt(static_cast<double>(end - begin))});
    begin = end;
  }
  return clumps;
}

Placer clusters(std::size_t count, std::uint64_t seed) {
  return [clumps = plan_clumps(count, Random(seed, kLayoutStream))](std::size_t index, Random random) {
    const Clump& clump = *std::ranges::upper_bound(clumps, index, {}, &Clump::end);
    return Ball{clump.center + clump.width * random.normal_vector(), kRadius};
  };
}

Placer strays(std::size_t count, std::uint64_t) {
  static constexpr Vec3 kCorner{5e6, -7e6, 1e3};
  return [side = dense_side(count)](std::size_t index, Random random) {
    return Ball{index < 16 ? 1e11 * random.normal_vector() : kCorner + side * random.in_unit_cube(), kRadius};
  };
}

Placer sheet(std::size_t count, std::uint64_t) {
  const double side = std::sqrt(static_cast<double>(count) * std::numbers::pi * kRadius * kRadius / 0.6);
  return [=](std::size_t, Random random) {
    return Ball{{0, random.uniform(0, side), random.uniform(0, side)}, kRadius};
  };
}

constexpr auto kRecipes = std::to_array<Recipe>({
    {{"uniform", "Equal balls at volume fraction 0.3: about 1.2 pairs a ball"}, uniform},
    {{"dilute", "Equal balls at volume fraction 0.005: nearly all space is empty"}, dilute},
    {{"packed", "A jittered face-centered cubic packing: about 4 pairs a ball"}, packed},
    {{"graded", "Radii over a range of 1 to 100, with equal volume in each octave"}, graded},
    {{"boulder", "As uniform, with one ball larger than all the rest together"}, boulder},
    {{"clusters", "Two hundred Gaussian clumps of unequal size, far apart"}, clusters},
    {{"strays", "As uniform, far from the origin, with 16 balls flung much farther"}, strays},
    {{"sheet", "A single layer in the plane x = 0, at area fraction 0.6"}, sheet},
});

}  // namespace

double dense_side(std::size_t count) { return equal_balls_side(count, kDenseFraction); }

std::span<const Recipe> standard_recipes() { return kRecipes; }

}  // namespace carom::recipes
