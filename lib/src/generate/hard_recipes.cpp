// Scenes made to find a detector's cliffs. To add one, write its function and give it a line in kHardRecipes.

#include <array>
#include <cmath>
#include <numbers>

#include "generate/recipes.hpp"
#include "geometry/vec3_math.hpp"
#include "numeric/portable_math.hpp"

namespace carom::recipes {
namespace {

/// As in the sheet: an area fraction of 0.6.
constexpr double kAreaPerBall = std::numbers::pi * kRadius * kRadius / 0.6;

/// Three perpendicular unit vectors, none of them near an axis.
constexpr std::array<Vec3, 3> kSlanted{
    {{2.0 / 7, 3.0 / 7, 6.0 / 7}, {3.0 / 7, -6.0 / 7, 2.0 / 7}, {6.0 / 7, 2.0 / 7, -3.0 / 7}}};

Vec3 slanted(Vec3 at) { return at.x * kSlanted[0] + at.y * kSlanted[1] + at.z * kSlanted[2]; }

Vec3 direction(Random& random) {
  const Vec3 any = random.normal_vector();
  return any / length(any);
}

std::size_t cube_root_up(std::size_t count) {
  std::size_t across = 1;
  while (across * across * across < count) ++across;
  return across;
}

Vec3 lattice_site(std::size_t index, std::size_t across) {
  const auto digit = [=](std::size_t unit) { return static_cast<double>(index / unit % across); };
  return {digit(1), digit(across), digit(across * across)};
}

Placer shell(std::size_t count, std::uint64_t) {
  const double radius = std::sqrt(static_cast<double>(count) * kAreaPerBall / (4 * std::numbers::pi));
  return [=](std::size_t, Random random) { return Ball{radius * direction(random), kRadius}; };
}

Placer slanted_sheet(std::size_t count, std::uint64_t) {
  const double side = std::sqrt(static_cast<double>(count) * kAreaPerBall);
  return [=](std::size_t, Random random) {
    return Ball{slanted({random.uniform(0, side), random.uniform(0, side), 0}), kRadius};
  };
}

Placer rod(std::size_t count, std::uint64_t) {
  constexpr double kWidth = 6;
  const double side = dense_side(count);
  return [along = side * side * side / (kWidth * kWidth)](std::size_t, Random random) {
    return Ball{slanted({random.uniform(0, along), random.uniform(0, kWidth), random.uniform(0, kWidth)}),
                kRadius};
  };
}

Placer wire(std::size_t count, std::uint64_t) {
  return [along = 0.5 * static_cast<double>(count)](std::size_t, Random random) {
    return Ball{random.uniform(0, along) * Vec3{1, 1, 1}, kRadius};
  };
}

// Distances are log-uniform over three decades, so density varies over nine.
Placer cusp(std::size_t count, std::uint64_t) {
  return [core = 0.25 * dense_side(count)](std::size_t, Random random) {
    const double distance = core * portable::pow(1000, random.uniform());
    return Ball{distance * direction(random), kRadius};
  };
}

Placer sand_and_gravel(std::size_t count, std::uint64_t) {
  return [side = dense_side(count / 2 + 1)](std::size_t index, Random random) {
    const double scale = index % 2 == 0 ? 1 : 0.01;
    const Vec3 corner{index % 2 == 0 ? 0 : -scale * side, 0, 0};
    return Ball{corner + scale * side * random.in_unit_cube(), scale * kRadius};
  };
}

Placer two_sizes(std::size_t count, std::uint64_t) {
  return [side = 1.3 * dense_side(count / 2 + 1)](std::size_t index, Random random) {
    return Ball{side * random.in_unit_cube(), index % 2 == 0 ? kRadius : kRadius / 50};
  };
}

// The large balls hold as much volume as all the small ones.
Placer raisins(std::size_t count, std::uint64_t) {
  return [side = 1.26 * dense_side(count)](std::size_t index, Random random) {
    return Ball{side * random.in_unit_cube(), index % 1000 == 0 ? 10 * kRadius : kRadius};
  };
}

// A dozen clouds, each ten times the size of the last and with balls to match.
Placer octaves(std::size_t count, std::uint64_t) {
  return [side = dense_side(count / 12 + 1)](std::size_t index, Random random) {
    const double scale = portable::pow(10, static_cast<double>(index % 12));
    return Ball{scale * side * (Vec3{0.2, 0, 0} + random.in_unit_cube()), scale * kRadius};
  };
}

Placer specks(std::size_t, std::uint64_t seed) {
  constexpr std::size_t kBallsPerSpeck = 300;
  return [=, side = dense_side(kBallsPerSpeck)](std::size_t index, Random random) {
    const Vec3 corner = 1e12 * Random(seed + 1, index / kBallsPerSpeck).in_unit_cube();
    return Ball{corner + side * random.in_unit_cube(), kRadius};
  };
}

Placer lattice(std::size_t count, std::uint64_t) {
  return [across = cube_root_up(count)](std::size_t index, Random) {
    return Ball{lattice_site(index, across), kRadius};
  };
}

Placer sorted(std::size_t count, std::uint64_t) {
  constexpr std::size_t kBallsPerCell = 8;
  return [across = cube_root_up(count / kBallsPerCell + 1), side = dense_side(kBallsPerCell)](
             std::size_t index, Random random) {
    return Ball{side * (lattice_site(index / kBallsPerCell, across) + random.in_unit_cube()), kRadius};
  };
}

constexpr auto kHardRecipes = std::to_array<Recipe>({
    {{"shell", "A single layer on a sphere"}, shell},
    {{"slanted_sheet", "A single layer in a plane that faces no axis"}, slanted_sheet},
    {{"rod", "As dense as uniform, in a slanted rod six diameters wide"}, rod},
    {{"wire", "Balls along a diagonal line"}, wire},
    {{"cusp", "Density that falls by nine orders of magnitude from the middle out"}, cusp},
    {{"sand_and_gravel", "Two equally full regions side by side, one a hundred times finer"},
     sand_and_gravel},
    {{"two_sizes", "Equal numbers of two sizes, 50 to 1, mixed"}, two_sizes},
    {{"raisins", "One ball in a thousand is ten times as large"}, raisins},
    {{"octaves", "Twelve clouds, each ten times as coarse as the last"}, octaves},
    {{"specks", "Clumps of 300 balls, scattered over 10^12 diameters"}, specks},
    {{"lattice", "A cubic lattice in which every contact is exact"}, lattice},
    {{"sorted", "As uniform, with the rows already in spatial order"}, sorted, false},
});

}  // namespace

std::span<const Recipe> hard_recipes() { return kHardRecipes; }

}  // namespace carom::recipes
