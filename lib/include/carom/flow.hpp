#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "carom/region.hpp"
#include "carom/wall.hpp"

namespace carom {

/// Every radius between the two is as common as any other.
struct UniformSizes {
  double min_radius = 0;
  double max_radius = 0;
};

/// By number, the logarithm of the radius is normal with deviation `sigma`. The default limits are 3 `sigma`.
struct LogNormalSizes {
  double median_radius = 0;
  double sigma = 0;
  std::optional<double> min_radius{};
  std::optional<double> max_radius{};
};

/// A sieve analysis. Between two sieves, mass is spread evenly over the logarithm of the diameter.
struct SieveSizes {
  /// The openings, ascending.
  std::vector<double> diameters{};
  /// The share of the mass that passes each: from 0 up to 1 or 100.
  std::vector<double> passing{};
};

/// One radius, or a distribution.
using Sizes = std::variant<double, UniformSizes, LogNormalSizes, SieveSizes>;

/// As a seed: one that differs for each fill and pour of a world. A fill of its first balls gets 1.
inline constexpr std::uint64_t kOwnSeed = ~std::uint64_t{0};

/// An endless supply of balls. The same seed gives the same bits on every machine.
struct Grains {
  Sizes sizes{};
  double density = 1;
  std::uint32_t type = 1;
  Vec3 velocity{};
  /// The deviation of a random velocity that is added along each axis.
  double velocity_spread = 0;
  std::uint64_t seed = kOwnSeed;
  /// Whether they stay where they appear.
  bool frozen = false;
  /// Makes each grain a clump of this shape, turned at random. Its size is the radius of a ball of equal
  /// volume, and without `sizes` it is as given. Counts and rates are then of clumps.
  std::vector<Sphere> clump{};
};

/// Balls that appear all at once. Give one of the three amounts.
struct Fill {
  Region region{};
  Grains grains{};
  std::optional<std::uint64_t> count{};
  std::optional<double> mass{};
  /// Their volume as a share of the region's.
  std::optional<double> packing_fraction{};
};

/// Balls that appear in batches, as a run goes, and in the order of their supply. Each batch has what is due
/// before the next. Give one of the two rates.
struct Pour {
  Region region{};
  Grains grains{};
  /// Balls for each unit of time.
  std::optional<double> rate{};
  std::optional<double> mass_rate{};
  /// It ends when it reaches either of these, or `stop`.
  std::optional<std::uint64_t> count{};
  std::optional<double> mass{};
  double start = 0;
  double stop = kNever;
  /// The time between batches. By default, about what a new ball needs to move by its diameter, but from 20
  /// to 100 steps, and at most four times that need.
  std::optional<double> interval{};
};

/// Removes each free ball whose center enters the region, or passes through it, and each clump whose center
/// of mass is.
struct Outlet {
  Region region{};
};

/// What has come from a pour, or gone into an outlet. A clump counts as one ball.
struct Tally {
  std::uint64_t balls = 0;
  double mass = 0;

  friend constexpr bool operator==(const Tally&, const Tally&) = default;
};

}  // namespace carom
